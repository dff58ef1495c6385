package mockmodel

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Every reply reports this usage.
const (
	InputTokens  = 1200
	OutputTokens = 40
)

// A protocol is the decoded body of a request.
type protocol interface {
	// neutral also reports whether the answer must fit a JSON schema.
	neutral() (r Request, wantsJSON bool)
	respond(http.ResponseWriter, reply)
}

// read decodes a request and works out its reply.
func read(wire protocol, body []byte) (Request, reply, error) {
	if err := json.Unmarshal(body, wire); err != nil {
		return Request{}, reply{}, err
	}
	request, wantsJSON := wire.neutral()
	request.Body = body
	if text, ok := chore(request, wantsJSON); ok {
		request.Chore = true
		return request, reply{text: text}, nil
	}
	return request, play(request), nil
}

// block is a piece of content. Only Anthropic's blocks hold more than text.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   content         `json:"content"`
}

// content is sent as a string or as a list of blocks.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Text != "" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// outputFormat is how Anthropic and OpenAI requests ask for structured output.
type outputFormat struct {
	Format struct{ Type string }
}

func (o outputFormat) isJSON() bool { return o.Format.Type == "json_schema" }

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()) }

// quote returns s as a JSON string. Replies are fixed shapes with a few holes, so they are written as templates.
func quote(s string) string {
	data, _ := json.Marshal(s) // a string always encodes
	return string(data)
}

func writeJSON(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, body)
}

// writeError sends a body that the clients of all four protocols understand.
func writeError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":"api_error","code":%d,"message":%s}}`, status, quote(message))
}

// writeData sends an unnamed server-sent event.
func writeData(w http.ResponseWriter, data string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\n", data)
}

// writeEvent sends a named server-sent event, whose object repeats the name before the given fields.
func writeEvent(w http.ResponseWriter, name, fields string, args ...any) {
	w.Header().Set("Content-Type", "text/event-stream")
	if fields != "" {
		fields = "," + fmt.Sprintf(fields, args...)
	}
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, fields)
}
