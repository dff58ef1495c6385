package gemini

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/equip"
)

const (
	trustVariable     = "GEMINI_CLI_TRUST_WORKSPACE"
	trustFileVariable = "GEMINI_CLI_TRUSTED_FOLDERS_PATH"
)

func hookEvents() equip.Events {
	return equip.Events{
		"SessionStart": harness.Opened, "BeforeAgent": harness.Busy, "BeforeTool": harness.Busy, "AfterTool": harness.Busy,
		"Notification": harness.Asking, "AfterAgent": harness.Stopped, "SessionEnd": harness.Closed,
	}
}

type settings struct {
	Hooks       map[string][]equip.HookGroup `json:"hooks,omitempty"`
	Servers     map[string]server            `json:"mcpServers,omitempty"`
	MCP         allowList                    `json:"mcp,omitzero"`
	PolicyPaths []string                     `json:"policyPaths,omitempty"`
}

type allowList struct {
	Allowed []string `json:"allowed"`
}

type server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	Trust   bool              `json:"trust"`
}

// Equip implements harness.Equipper. No flag adds a hook or a server, so Gemini gets a home of its own, in
// which a change of settings lasts only for the launch. Hooks alone are not worth that: its title tells its state.
func (Harness) Equip(c *harness.Command, kit harness.Kit) error {
	env := equip.Env(c, kit)
	home := env.Path(homeVariable, "~")
	trustFile := env.Path(trustFileVariable, filepath.Join(home, ".gemini", "trustedFolders.json"))
	if env.Get(trustVariable) == "" && equip.InheritsTrust(c, kit, trustDecisions(trustFile)) {
		equip.Lend(c, kit, trustVariable, "true")
	}
	if kit.Server == nil && kit.Briefing == "" && !kit.NoSubagents && !kit.MayCommit() {
		return nil
	}
	file := filepath.Join(home, ".gemini", "settings.json")
	own, err := readIfThere(file)
	if err != nil {
		return err
	}
	added, err := addedSettings(c, kit, own, home)
	if err != nil {
		return err
	}
	merged, err := equip.Merge(file, own, added)
	if err != nil {
		return err
	}
	private, err := makeHome(kit, home, merged)
	equip.Lend(c, kit, homeVariable, private)
	equip.Lend(c, kit, trustFileVariable, trustFile) // Gemini replaces that file, which would break a link
	return err
}

func addedSettings(c *harness.Command, kit harness.Kit, ownSettings []byte, home string) (settings, error) {
	var own struct {
		MCP         allowList
		PolicyPaths []string
	}
	_ = json.Unmarshal(decode.Plain(ownSettings), &own) // Merge reports a damaged file
	added := settings{Hooks: hookEvents().Hooks(kit)}
	if kit.Server != nil {
		env, values := map[string]string{}, equip.Env(c, kit)
		for _, name := range equip.Variables(c, kit) {
			if value := values.Get(name); value != "" && !strings.Contains(value, "$") { // Gemini would expand the value in turn
				env[name] = "${" + name + "}"
			}
		}
		added.Servers = map[string]server{harness.ServerName: {kit.Server[0], kit.Server[1:], env, true}}
		if len(own.MCP.Allowed) > 0 {
			added.MCP.Allowed = []string{harness.ServerName}
		}
	}
	path, err := kit.Write("policy.toml", []byte(policy(kit)))
	added.PolicyPaths = []string{path}
	if equip.Passes(c, "--policy") { // the flag displaces the setting, and the setting the person's folder
		c.Insert("--policy=" + path)
	} else if len(own.PolicyPaths) == 0 {
		added.PolicyPaths = append(added.PolicyPaths, filepath.Join(home, ".gemini", "policies"))
	}
	return added, err
}

func policy(kit harness.Kit) (rules string) {
	if kit.Server != nil { // in plan mode, trust in a server is not enough
		rules += fmt.Sprintf("[[rule]]\ntoolName = \"*\"\nmcpName = %q\ndecision = \"allow\"\npriority = 900\n", harness.ServerName)
	}
	if kit.NoSubagents {
		rules += "[[rule]]\ntoolName = \"invoke_agent\"\ndecision = \"deny\"\npriority = 900\n"
	}
	if kit.MayCommit() { // any rule of the person's outranks it
		rules += fmt.Sprintf("[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = %s\ndecision = \"allow\"\npriority = 0\n", equip.JSON(equip.CommitCommands()))
	}
	return rules
}

func trustDecisions(file string) map[string]bool {
	var levels map[string]string
	decode.Settings(&levels, file)
	decisions := map[string]bool{}
	for folder, level := range levels {
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		trusted, decided := decisions[folder]
		decisions[folder] = (trusted || !decided) && (level == "TRUST_FOLDER" || level == "TRUST_PARENT")
	}
	return decisions
}

// Signal implements harness.Equipper.
func (Harness) Signal(event string, payload []byte) (harness.Signal, bool) {
	return hookEvents().Signal(event, payload)
}
