package opencode

import (
	"context"
	_ "embed"
	"net/url"
	"os"
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/equip"
	"skein/internal/osenv"
)

const (
	configVariable     = "OPENCODE_CONFIG_CONTENT"
	permissionVariable = "OPENCODE_PERMISSION"
)

//go:embed plugin.js
var plugin string

type config struct {
	MCP          map[string]server `json:"mcp,omitempty"`
	Instructions []string          `json:"instructions,omitempty"`
	Plugin       []string          `json:"plugin,omitempty"`
}

type server struct {
	Type    string   `json:"type"`
	Command []string `json:"command"`
	Enabled bool     `json:"enabled"`
}

// The last rule that matches wins, and "*" sorts first.
type permissions struct {
	Server string            `json:"skein_*,omitempty"`
	Task   string            `json:"task,omitempty"`
	Bash   map[string]string `json:"bash,omitempty"`
}

// Equip implements harness.Equipper. OpenCode merges two variables over its other settings.
func (Harness) Equip(c *harness.Command, kit harness.Kit) error {
	var added config
	var rules permissions
	if kit.Server != nil {
		added.MCP, rules.Server = map[string]server{harness.ServerName: {"local", kit.Server, true}}, "allow"
	}
	if kit.Briefing != "" {
		path, err := kit.Write("briefing.md", []byte(kit.Briefing))
		if err != nil {
			return err
		}
		added.Instructions = []string{path}
	}
	if pluginsLoadAtOnce(equip.Env(c, kit)) {
		path, err := equip.Bridge(kit, plugin)
		if err != nil {
			return err
		}
		added.Plugin = []string{(&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()}
	}
	if kit.NoSubagents {
		rules.Task = "deny"
	}
	if kit.MayCommit() {
		rules.Bash = map[string]string{"*": "ask"}
		for _, command := range equip.CommitCommands() {
			rules.Bash[command+" *"] = "allow"
		}
	}
	if err := mergeInto(c, kit, configVariable, added); err != nil {
		return err
	}
	return mergeInto(c, kit, permissionVariable, rules)
}

func mergeInto(c *harness.Command, kit harness.Kit, variable string, added any) error {
	merged, err := equip.Merge(variable, []byte(equip.Env(c, kit).Get(variable)), added)
	if err == nil && string(merged) != "{}" {
		equip.Lend(c, kit, variable, string(merged))
	}
	return err
}

// pluginsLoadAtOnce reports whether each of OpenCode's config folders has its plugin
// package. With any plugin configured, start-up waits for npm to install the missing ones.
func pluginsLoadAtOnce(env osenv.Env) bool {
	if !hasPluginPackage(filepath.Join(env.Path("XDG_CONFIG_HOME", "~/.config"), "opencode")) {
		return false
	}
	optional := []string{env.Abs("~/.opencode"), env.Get("OPENCODE_CONFIG_DIR")}
	for dir := env.Dir; ; dir = filepath.Dir(dir) {
		optional = append(optional, filepath.Join(dir, ".opencode"))
		if exists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) {
			break
		}
	}
	for _, dir := range optional {
		if exists(dir) && !hasPluginPackage(dir) {
			return false
		}
	}
	return true
}

func hasPluginPackage(dir string) bool {
	var lock struct {
		Packages map[string]struct{ Dependencies map[string]string }
	}
	decode.Settings(&lock, filepath.Join(dir, "package-lock.json"))
	return lock.Packages[""].Dependencies["@opencode-ai/plugin"] != "" && exists(filepath.Join(dir, "node_modules"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Signal implements harness.Equipper.
func (Harness) Signal(event string, payload []byte) (harness.Signal, bool) {
	return equip.BridgeSignal(event, payload)
}

// Send implements harness.Messenger. A fresh OpenCode has no session to send to.
func (Harness) Send(ctx context.Context, to harness.Address, text string) error {
	if to.Session == "" {
		return harness.ErrNoChannel
	}
	return equip.Post(ctx, to, text)
}
