package copilot

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/equip"
)

const instructionsVariable = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"

func hookEvents() equip.Events {
	return equip.Events{
		"sessionStart": harness.Opened, "userPromptSubmitted": harness.Busy, "preToolUse": harness.Busy, "postToolUse": harness.Busy,
		"notification": harness.Asking, "agentStop": harness.Stopped, "preCompact": harness.Compacted, "sessionEnd": harness.Closed,
	}
}

type server struct {
	Type    string            `json:"type"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	Tools   []string          `json:"tools"`
}

type hook struct {
	Type string `json:"type"`
	Bash string `json:"bash"`
}

// Equip implements harness.Equipper. Each of these flags adds to the person's own.
func (Harness) Equip(c *harness.Command, kit harness.Kit) error {
	if kit.NoSubagents {
		c.Insert("--excluded-tools=task,read_agent,list_agents,write_agent")
	}
	if kit.MayCommit() {
		for _, command := range equip.CommitCommands() {
			c.Insert("--allow-tool=shell(" + command + ")")
		}
	}
	return errors.Join(addHooks(c, kit), addServer(c, kit), brief(c, kit))
}

func addHooks(c *harness.Command, kit harness.Kit) error {
	if kit.Hook == nil {
		return nil
	}
	hooks := map[string][]hook{}
	for event := range hookEvents() {
		// Copilot refuses a tool whose hook fails, as it would if skein were moved.
		hooks[event] = []hook{{"command", equip.HookLine(kit, event) + " || true"}}
	}
	manifest, err := kit.Write("plugin/plugin.json", []byte(`{"name":"skein"}`))
	if err != nil {
		return err
	}
	c.Insert("--plugin-dir=" + filepath.Dir(manifest))
	_, err = kit.Write("plugin/hooks.json", equip.JSON(struct {
		Version int               `json:"version"`
		Hooks   map[string][]hook `json:"hooks"`
	}{1, hooks}))
	return err
}

func addServer(c *harness.Command, kit harness.Kit) error {
	if kit.Server == nil {
		return nil
	}
	env := map[string]string{}
	for _, name := range equip.Variables(c, kit) {
		env[name] = "${" + name + "}"
	}
	path, err := kit.Write("mcp.json", equip.JSON(map[string]map[string]server{
		"mcpServers": {harness.ServerName: {"stdio", kit.Server[0], kit.Server[1:], env, []string{"*"}}},
	}))
	c.Insert("--additional-mcp-config=@"+path, "--allow-tool="+harness.ServerName)
	return err
}

func brief(c *harness.Command, kit harness.Kit) error {
	if kit.Briefing == "" {
		return nil
	}
	path, err := kit.Write("instructions/skein.instructions.md", []byte(kit.Briefing))
	dirs := equip.Env(c, kit).Get(instructionsVariable) + "," + filepath.Dir(path)
	equip.Lend(c, kit, instructionsVariable, strings.TrimPrefix(dirs, ","))
	return err
}

// Signal implements harness.Equipper. A subagent's hooks carry an id of its own, so only the start of a session names one.
func (Harness) Signal(event string, payload []byte) (harness.Signal, bool) {
	var told struct {
		SessionID, ToolName, Message, TranscriptPath string
		Notification                                 string `json:"notification_type"`
	}
	if hookEvents()[event] == "" || json.Unmarshal(payload, &told) != nil {
		return harness.Signal{}, false
	}
	signal := harness.Signal{Event: hookEvents()[event], Detail: cmp.Or(told.ToolName, told.Message)}
	switch signal.Event {
	case harness.Opened:
		signal.Session = told.SessionID
	case harness.Asking:
		return signal, told.Notification == "permission_prompt" || told.Notification == "elicitation_dialog"
	case harness.Stopped:
		signal.Session = told.SessionID
		return signal, told.SessionID == filepath.Base(filepath.Dir(told.TranscriptPath))
	}
	return signal, true
}
