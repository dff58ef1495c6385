package equip

import (
	"cmp"
	"encoding/json"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"skein/internal/harness"
)

// Events maps a CLI's names for its hooks to what they tell.
type Events map[string]harness.Event

// HookGroup is an entry of the hook settings that Claude Code, Codex and Gemini CLI share.
type HookGroup struct {
	Hooks []Hook `json:"hooks"`
}

// Hook is a line for a shell.
type Hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
}

// HookLine returns the shell line that reports an event.
func HookLine(kit harness.Kit, event string) string {
	return shellescape.QuoteCommand(append(slices.Clip(kit.Hook), event))
}

// Hooks returns the settings that report each event, or nil if the kit has no hook.
func (e Events) Hooks(kit harness.Kit) map[string][]HookGroup {
	if kit.Hook == nil {
		return nil
	}
	hooks := map[string][]HookGroup{}
	for event := range e {
		hooks[event] = []HookGroup{{[]Hook{{"command", HookLine(kit, event)}}}}
	}
	return hooks
}

// Signal reads the payload that goes with those settings.
func (e Events) Signal(event string, payload []byte) (harness.Signal, bool) {
	var told struct {
		Session  string `json:"session_id"`
		Subagent string `json:"agent_id"`
		Tool     string `json:"tool_name"`
		Source   string `json:"source"`
		Message  string `json:"message"`
	}
	if e[event] == "" || json.Unmarshal(payload, &told) != nil {
		return harness.Signal{}, false
	}
	signal := harness.Signal{Event: e[event], Session: told.Session, Detail: cmp.Or(told.Tool, told.Message)}
	if signal.Event == harness.Opened && told.Source == "compact" {
		signal.Event = harness.Compacted
	}
	if told.Subagent != "" { // it may outlast the turn, but its dialogs are the pane's
		signal.Session = ""
		return signal, signal.Event == harness.Asking
	}
	return signal, true
}
