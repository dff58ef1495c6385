package pi

import (
	"context"

	"skein/internal/harness"
)

// Ask implements harness.Asker.
func (Harness) Ask(ctx context.Context, draft harness.NewSession) (harness.Answer, error) {
	c := harness.NewCommand(draft.Options, "pi", "--print", "--no-session", "--no-tools", "--no-mcp")
	c.Flag(draft.Options, draft.Model, "--model")
	text, err := c.Output(ctx, draft.Env, draft.Prompt)
	return harness.Answer{Text: text}, err
}
