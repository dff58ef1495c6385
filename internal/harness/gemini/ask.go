package gemini

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

// Ask implements harness.Asker. It runs in an empty folder of skein's own: any start
// of Gemini deletes old and unprompted sessions of its folder, and an empty one is safe to trust.
func (h Harness) Ask(ctx context.Context, draft harness.NewSession) (harness.Answer, error) {
	dir, answer := filepath.Join(draft.Env.DataDir(), "headless"), harness.Answer{Left: draft.SessionID()}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return harness.Answer{}, err
	}
	policy := func(file *encode.Lines) {
		fmt.Fprint(file, "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n")
	}
	err := encode.Lend("skein-*.toml", policy, func(path string) (err error) {
		c := command(draft.Root(h), harness.Options{Env: draft.Env, Dir: dir, Model: draft.Model, Permissions: session.Ask},
			"--session-id", answer.Left, "--skip-trust", "--policy", path, "--extensions", "none")
		answer.Text, err = c.Output(ctx, draft.Env, draft.Prompt)
		return err
	})
	return answer, err
}
