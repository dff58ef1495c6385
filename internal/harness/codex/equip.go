package codex

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"skein/internal/harness"
	"skein/internal/harness/equip"
)

func hookEvents() equip.Events {
	return equip.Events{
		"SessionStart": harness.Opened, "UserPromptSubmit": harness.Busy, "PreToolUse": harness.Busy, "PostToolUse": harness.Busy,
		"PermissionRequest": harness.Asking, "Stop": harness.Stopped, "Interrupt": harness.Interrupted, "SessionEnd": harness.Closed,
	}
}

// Equip implements harness.Equipper. Each -c is a layer over config.toml, and
// also keeps the agent in the pane's process, out of the shared daemon.
func (Harness) Equip(c *harness.Command, kit harness.Kit) error {
	if err := addHooks(c, kit); err != nil {
		return err
	}
	if kit.Server != nil {
		// The JSON of a string, or of a list of them, is TOML too.
		override(c, `mcp_servers.%s={command=%s,args=%s,env_vars=%s,default_tools_approval_mode="approve",required=true}`,
			harness.ServerName, equip.JSON(kit.Server[0]), equip.JSON(kit.Server[1:]), equip.JSON(equip.Variables(c, kit)))
	}
	if kit.NoSubagents {
		override(c, `agents.enabled=false`)
		override(c, `mcp_servers.codex_tui={enabled=false,command="true"}`) // its tools open other threads
	}
	if kit.MayCommit() {
		return allowCommits(c, kit.Worktree)
	}
	return nil
}

func override(c *harness.Command, format string, args ...any) {
	c.Insert("-c", fmt.Sprintf(format, args...))
}

// addHooks also vouches for each hook by its hash, or Codex would open with a dialog. Nobody else's hook gains trust.
func addHooks(c *harness.Command, kit harness.Kit) error {
	lines := map[string][]string{}
	for event := range hookEvents().Hooks(kit) {
		lines[event] = []string{equip.HookLine(kit, event)}
	}
	if kit.Briefing != "" {
		// developer_instructions would displace the person's own, and a resume ignores it.
		briefing := fmt.Sprintf("%s\n\nIn a script, skein's tools are tools.mcp__%s__NAME.", kit.Briefing, harness.ServerName)
		path, err := kit.Write("briefing.md", []byte("Instructions for this session:\n\n"+briefing))
		if err != nil {
			return err
		}
		lines["SessionStart"] = append(lines["SessionStart"], shellescape.QuoteCommand([]string{"cat", path}))
	}
	if len(lines) == 0 {
		return nil
	}
	if slices.ContainsFunc(equip.Flags(c), setsHooks) {
		return errors.New("its -c hooks would be displaced; move them to config.toml")
	}
	var trusted []string
	for _, event := range slices.Sorted(maps.Keys(lines)) {
		var groups []string
		for i, line := range lines[event] {
			const hashed = `{"event_name":"%s","hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`
			seconds := 30
			if event == "Interrupt" || event == "SessionEnd" {
				seconds = 1 // Codex holds these to a short wait
			}
			groups = append(groups, fmt.Sprintf(`{hooks=[{type="command",command=%s,timeout=%d}]}`, equip.JSON(line), seconds))
			trusted = append(trusted, fmt.Sprintf(`"/<session-flags>/config.toml:%s:%d:0"={trusted_hash="sha256:%x"}`,
				snakeCase(event), i, sha256.Sum256(fmt.Appendf(nil, hashed, snakeCase(event), equip.JSON(line), seconds))))
		}
		override(c, "hooks.%s=[%s]", event, strings.Join(groups, ","))
	}
	override(c, "hooks.state={%s}", strings.Join(trusted, ","))
	return nil
}

func setsHooks(arg string) bool {
	for _, flag := range []string{"--config=", "-c=", "-c"} {
		arg = strings.TrimPrefix(arg, flag)
	}
	return strings.HasPrefix(arg, "hooks.") || strings.HasPrefix(arg, "hooks=")
}

func snakeCase(name string) string {
	var snake []rune
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake = append(snake, '_')
		}
		snake = append(snake, unicode.ToLower(r))
	}
	return string(snake)
}

// allowCommits opens the sandbox to the parts of .git that a commit writes. The
// repository's config and hooks stay read-only, and so do branches outside the worktree's prefix.
func allowCommits(c *harness.Command, w *harness.Worktree) error {
	dirs := []string{w.Admin, filepath.Join(w.Common, "objects")}
	if info, err := os.Stat(filepath.Join(w.Common, "reftable")); err == nil && info.IsDir() {
		dirs = append(dirs, filepath.Join(w.Common, "reftable")) // it holds every branch
	} else if prefix := filepath.Dir(w.Branch); strings.HasPrefix(prefix, filepath.FromSlash("refs/heads/")) {
		dirs = append(dirs, filepath.Join(w.Common, prefix), filepath.Join(w.Common, "logs", prefix))
	}
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o777); err != nil { // git pack-refs removes an empty one
			return err
		}
		c.Insert("--add-dir", dir)
	}
	return nil
}

// Signal implements harness.Equipper.
func (Harness) Signal(event string, payload []byte) (harness.Signal, bool) {
	return hookEvents().Signal(event, payload)
}
