package claude

import (
	"context"

	"skein/internal/harness"
)

// Ask implements harness.Asker.
func (h Harness) Ask(ctx context.Context, draft harness.NewSession) (harness.Answer, error) {
	c := command(draft.Root(h), draft.Options, "--print", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
	if draft.Parent.Source == nil { // headless, it would run the hooks of a folder that it was never told to trust
		c.Add("--setting-sources", "user")
	}
	text, err := c.Output(ctx, draft.Env, draft.Prompt)
	return harness.Answer{Text: text}, err
}
