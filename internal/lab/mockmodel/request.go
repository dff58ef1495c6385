package mockmodel

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Role says who a message is from.
type Role string

// The roles of every protocol map to these. Standing system text is kept apart, in Request.System.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
	// Aside is a system message after a tool's result. Claude Code passes on so what it is sent in the middle of a turn.
	Aside Role = "aside"
)

// Request is what the model received, whatever the wire protocol.
type Request struct {
	Model    string
	System   string // system and developer text, but for asides
	Messages []Message
	Tools    []string        // names of the tools on offer
	Chore    bool            // the CLI asked for its own sake, say for a title
	Body     json.RawMessage // the request as sent
}

// Message is one prompt, reply or tool result.
type Message struct {
	Role   Role
	Text   string
	Calls  []Call // made by an Assistant message
	CallID string // answered by a Tool message
}

// Call is the model's use of a tool.
type Call struct {
	ID, Name  string
	Arguments string // JSON, or free text for a tool that takes it
}

// Texts returns the text of each message from role, in order.
func (r Request) Texts(role Role) []string {
	var texts []string
	for _, m := range r.Messages {
		if m.Role == role {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// Has reports whether a message from role contains text.
func (r Request) Has(role Role, text string) bool {
	return slices.ContainsFunc(r.Texts(role), func(s string) bool { return strings.Contains(s, text) })
}

// Prompt returns the user message that began the current turn, without the context that CLIs wrap around it.
func (r Request) Prompt() string { return r.turn().prompt }

// Results returns what tools have returned in the current turn.
func (r Request) Results() []string { return r.turn().results }

// String outlines the request for a failure message.
func (r Request) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "model %s, %d tools, chore %t\n", r.Model, len(r.Tools), r.Chore)
	for _, m := range r.Messages {
		fmt.Fprintf(&b, "  %-9s %q", m.Role, tail(m.Text, 160))
		for _, c := range m.Calls {
			fmt.Fprintf(&b, " calls %s %s", c.Name, tail(c.Arguments, 160))
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// add files a message under the role that its protocol named.
func (r *Request) add(role string, m Message) {
	switch role {
	case "system", "developer":
		if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != Tool && r.Messages[n-1].Role != Aside {
			r.System += m.Text + "\n"
			return
		}
		m.Role = Aside
	case "model":
		m.Role = Assistant
	default:
		m.Role = Role(role)
	}
	if m.Role == Tool || m.Text != "" || len(m.Calls) > 0 {
		r.Messages = append(r.Messages, m)
	}
}

// Match picks out requests. It runs while the server is locked, so it must not call the server.
type Match func(Request) bool

// Any matches every request.
func Any(Request) bool { return true }

// Prompted matches the requests of a turn whose prompt contains text. It leaves out chores, which quote prompts.
func Prompted(text string) Match {
	return func(r Request) bool { return !r.Chore && strings.Contains(r.Prompt(), text) }
}

// Saw matches a request, other than a chore, in which any message from role contains text.
func Saw(role Role, text string) Match {
	return func(r Request) bool { return !r.Chore && r.Has(role, text) }
}

// Told matches a request that passes on a message with the text, whether that began a turn or came in the middle of one.
func Told(text string) Match {
	return func(r Request) bool { return Saw(User, text)(r) || Saw(Aside, text)(r) }
}

func tail(s string, n int) string {
	if runes := []rune(s); len(runes) > n {
		return "…" + string(runes[len(runes)-n:])
	}
	return s
}
