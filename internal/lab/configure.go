package lab

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
)

// configureCLIs points each CLI at the model and settles what it would ask on a first run.
func (l *Lab) configureCLIs() {
	l.t.Helper()
	url := l.Model.URL
	maps.Copy(l.Env, map[string]string{
		// A token, because an API key has to be approved in a dialog.
		"ANTHROPIC_AUTH_TOKEN": "mock", "ANTHROPIC_BASE_URL": url,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_TMPDIR": l.Env["TMPDIR"],

		"COPILOT_PROVIDER_BASE_URL": url + "/v1", "COPILOT_MODEL": "mock",
		"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false",
		"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "128000", "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS": "8000",

		"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "mock", "GEMINI_CLI_TRUST_WORKSPACE": "true",
		"OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
		"PI_OFFLINE": "1",

		// These hold only program code, so labs share them. Copilot would unpack 235 MB into each HOME.
		"COPILOT_PKG_CACHE_HOME": filepath.Join(l.runDir, "copilot"),
		"NODE_COMPILE_CACHE":     filepath.Join(l.runDir, "node"),
	})
	fill := strings.NewReplacer("$URL", url, "$HOME", l.Home)
	for path, text := range settings {
		l.Write(path, fill.Replace(text))
	}
	l.Mkdir(".config/opencode/node_modules")
	l.trust(l.Home)
}

var settings = map[string]string{
	// The automatic mode, which is the default, needs a real model to judge each call.
	".claude/settings.json": `{"permissions": {"defaultMode": "default"}}`,

	// The daemon would copy 400 MB into HOME, and plugins are fetched from the network.
	".codex/config.toml": `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = { daemon_auto_start = false, plugins = false }
model_providers.mock = { name = "mock", wire_api = "responses", base_url = "$URL/v1" }
`,

	".copilot/config.json":   `{"trustedFolders": ["$HOME"], "appTipShown": true}`,
	".copilot/settings.json": `{"showTipsOnStartup": false, "banner": "never"}`,

	// With no model named, Gemini asks the model to choose one before each prompt.
	".gemini/settings.json": `{
  "model": {"name": "gemini-2.5-pro"},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`,

	".config/opencode/opencode.json": `{
  "$schema": "https://opencode.ai/config.json",
  "model": "mock/mock-1", "enabled_providers": ["mock"], "share": "disabled", "autoupdate": false,
  "provider": {"mock": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"apiKey": "mock", "baseURL": "$URL/v1"},
    "models": {
      "mock-1": {"limit": {"context": 128000, "output": 4096}},
      "mock-2": {"limit": {"context": 128000, "output": 4096}}
    }
  }}
}`,
	// This and an empty node_modules tell OpenCode that its plugin package needs no install.
	".config/opencode/package-lock.json": `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "1.19.5"}}}}`,

	".pi/agent/models.json": `{"providers": {"mock": {
  "api": "openai-completions", "apiKey": "mock", "baseUrl": "$URL/v1",
  "models": [{"id": "mock-1"}, {"id": "mock-2"}]
}}}`,
	// Keeping one token lets a short session be compacted.
	".pi/agent/settings.json": `{
  "defaultProvider": "mock", "defaultModel": "mock-1",
  "compaction": {"keepRecentTokens": 1}, "enableInstallTelemetry": false
}`,
}

// trust is for Claude Code and Codex, whose trust in a folder does not reach a repository below it.
func (l *Lab) trust(dir string) {
	l.t.Helper()
	l.trusted = append(l.trusted, fmt.Sprintf(`%q: {"hasTrustDialogAccepted": true}`, dir))
	l.Write(".claude.json", `{"hasCompletedOnboarding": true, "hasSeenAutoDefaultNudge": true, "projects": {`+
		strings.Join(l.trusted, ", ")+`}}`)
	const codex = ".codex/config.toml"
	l.Write(codex, l.Read(codex)+fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", dir))
}
