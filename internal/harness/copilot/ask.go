package copilot

import (
	"context"

	"skein/internal/harness"
)

// Ask implements harness.Asker. An empty list of tools would mean all of them, so it names one that does not exist.
func (h Harness) Ask(ctx context.Context, draft harness.NewSession) (harness.Answer, error) {
	id := draft.SessionID()
	c := command(draft.Root(h), harness.Options{Env: draft.Env, Dir: draft.Dir, Model: draft.Model},
		"--silent", "--session-id="+id, "--available-tools=skein_none", "--disable-builtin-mcps", "--no-custom-instructions")
	text, err := c.Output(ctx, draft.Env, draft.Prompt)
	return harness.Answer{Text: text, Left: id}, err
}
