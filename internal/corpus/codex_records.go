package corpus

type codexLine struct {
	Timestamp string `json:"timestamp"`
	Ordinal   *int   `json:"ordinal,omitempty"`
	Type      string `json:"type"`
	Payload   any    `json:"payload"` // codexMeta, codexContext or codexPayload
}

type codexMeta struct {
	Root         string     `json:"session_id"`
	ID           string     `json:"id"`
	ForkedFrom   string     `json:"forked_from_id,omitempty"`
	ParentThread string     `json:"parent_thread_id,omitempty"`
	Timestamp    string     `json:"timestamp"`
	CWD          string     `json:"cwd"`
	Originator   string     `json:"originator"`
	Version      string     `json:"cli_version"`
	Source       any        `json:"source"` // "cli" or a codexSpawn
	ThreadSource string     `json:"thread_source"`
	Provider     string     `json:"model_provider"`
	Instructions textBlock  `json:"base_instructions"`
	HistoryMode  string     `json:"history_mode"`
	Base         *codexBase `json:"history_base,omitempty"`
	Git          struct {
		Branch string `json:"branch"`
	} `json:"git"`
}

type codexSpawn struct {
	Subagent struct {
		Spawn struct {
			Parent string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	} `json:"subagent"`
}

// A codexBase is the part of another rollout that a paginated one continues.
type codexBase struct {
	Thread  string `json:"thread_id"`
	Ordinal int    `json:"end_ordinal_exclusive"`
	Offset  int    `json:"end_byte_offset"`
}

type codexContext struct {
	Turn     string `json:"turn_id"`
	CWD      string `json:"cwd"`
	Approval string `json:"approval_policy"`
	Sandbox  struct {
		Type string `json:"type"`
	} `json:"sandbox_policy"`
	Model string `json:"model"`
}

// A codexPayload is an event, an item within one, or a response item.
type codexPayload struct {
	Type        string                 `json:"type,omitempty"`
	ID          string                 `json:"id,omitempty"`
	Turn        string                 `json:"turn_id,omitempty"`
	Role        string                 `json:"role,omitempty"`
	Content     []textBlock            `json:"content,omitempty"`
	Message     string                 `json:"message,omitempty"`
	LastMessage string                 `json:"last_agent_message,omitempty"`
	Encrypted   string                 `json:"encrypted_content,omitempty"`
	Name        string                 `json:"name,omitempty"`
	Call        string                 `json:"call_id,omitempty"`
	Arguments   string                 `json:"arguments,omitempty"`
	Input       string                 `json:"input,omitempty"`
	Output      string                 `json:"output,omitempty"`
	Item        *codexPayload          `json:"item,omitempty"`
	Command     []string               `json:"command,omitempty"`
	Aggregated  string                 `json:"aggregated_output,omitempty"`
	Changes     map[string]codexChange `json:"changes,omitempty"`
	Stdout      string                 `json:"stdout,omitempty"`
	Status      string                 `json:"status,omitempty"`
	Info        *codexTokens           `json:"info,omitempty"`
	Turns       int                    `json:"num_turns,omitempty"`
	Replacement []codexPayload         `json:"replacement_history,omitempty"`
}

type codexCommand struct {
	Cmd string `json:"cmd"`
}

type codexChange struct {
	Type    string `json:"type"`
	Content string `json:"content"`
}

type codexTokens struct {
	Total codexUsage `json:"total_token_usage"`
	Last  codexUsage `json:"last_token_usage"`
}

type codexUsage struct {
	Input  int `json:"input_tokens"`
	Cached int `json:"cached_input_tokens"`
	Output int `json:"output_tokens"`
	Total  int `json:"total_tokens"`
}

type codexName struct {
	ID      string `json:"id"`
	Name    string `json:"thread_name"`
	Updated string `json:"updated_at"`
}
