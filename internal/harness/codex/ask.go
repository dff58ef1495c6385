package codex

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"skein/internal/harness"
)

// Ask implements harness.Asker. No one switch turns off Codex's tools, so each source of them is named.
func (h Harness) Ask(ctx context.Context, draft harness.NewSession) (harness.Answer, error) {
	root := draft.Root(h)
	c := command(root, draft.Options, "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only",
		"-c", "agents.enabled=false", "-c", `web_search="disabled"`, "-c", "model_provider="+strconv.Quote(h.provider(draft)))
	for _, feature := range [...]string{"shell_tool", "view_image", "goals", "apps", "plugins", "image_generation", "browser_use", "computer_use", "sleep_tool"} {
		c.Add("-c", "features."+feature+"=false")
	}
	for _, server := range slices.Sorted(maps.Keys(readSettings(root).Servers)) {
		c.Add("-c", "mcp_servers."+server+".enabled=false")
	}
	c.Add("-")
	text, err := c.Output(ctx, draft.Env, draft.Prompt)
	return harness.Answer{Text: text}, err
}
