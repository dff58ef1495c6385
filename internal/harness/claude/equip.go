package claude

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/equip"
)

func hookEvents() equip.Events {
	return equip.Events{
		"SessionStart": harness.Opened, "UserPromptSubmit": harness.Busy, "PreToolUse": harness.Busy, "PostToolUse": harness.Busy,
		"PermissionRequest": harness.Asking, "Stop": harness.Stopped, "SessionEnd": harness.Closed,
	}
}

type settings struct {
	Hooks       map[string][]equip.HookGroup `json:"hooks,omitempty"`
	Permissions rules                        `json:"permissions,omitzero"`
}

type rules struct {
	Allow []string `json:"allow,omitempty"`
	Deny  []string `json:"deny,omitempty"`
}

type server struct {
	Command    string   `json:"command"`
	Args       []string `json:"args"`
	AlwaysLoad bool     `json:"alwaysLoad"` // or its tools hide behind a search
}

// Equip implements harness.Equipper. Claude Code adds --settings to its settings files, but takes the flag only once.
func (Harness) Equip(c *harness.Command, kit harness.Kit) error {
	added := settings{Hooks: hookEvents().Hooks(kit)}
	if kit.Server != nil {
		added.Permissions.Allow = []string{"mcp__" + harness.ServerName}
		c.Insert("--mcp-config=" + string(equip.JSON(map[string]map[string]server{
			"mcpServers": {harness.ServerName: {kit.Server[0], kit.Server[1:], true}},
		})))
	}
	if kit.NoSubagents {
		added.Permissions.Deny = []string{"Agent", "Workflow"}
	}
	if kit.MayCommit() {
		for _, command := range equip.CommitCommands() {
			added.Permissions.Allow = append(added.Permissions.Allow, "Bash("+command+":*)")
		}
	}
	return errors.Join(addSettings(c, kit, added), brief(c, kit))
}

func addSettings(c *harness.Command, kit harness.Kit, added settings) (err error) {
	own := []byte(equip.Take(c, "--settings"))
	if given := strings.TrimSpace(string(own)); given != "" && given[0] != '{' {
		if own, err = readArgument(c, "--settings", given); err != nil {
			return err
		}
	}
	merged, err := equip.Merge("the value of --settings", own, added)
	if err != nil {
		return err
	}
	path, err := kit.Write("settings.json", merged)
	c.Insert("--settings", path)
	return err
}

func brief(c *harness.Command, kit harness.Kit) (err error) {
	if kit.Briefing == "" {
		return nil
	}
	own := []byte(equip.Take(c, "--append-system-prompt"))
	if file := equip.Take(c, "--append-system-prompt-file"); file != "" {
		if own, err = readArgument(c, "--append-system-prompt-file", file); err != nil {
			return err
		}
	}
	path, err := kit.Write("briefing.md", []byte(strings.TrimSpace(string(own)+"\n\n"+kit.Briefing)))
	c.Insert("--append-system-prompt-file", path)
	if !equip.Passes(c, "--system-prompt-snapshot") { // or a resume keeps the prompt that the session began with
		c.Insert("--system-prompt-snapshot", "off")
	}
	return err
}

func readArgument(c *harness.Command, flag, path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return data, nil
}

// Signal implements harness.Equipper.
func (Harness) Signal(event string, payload []byte) (harness.Signal, bool) {
	return hookEvents().Signal(event, payload)
}
