// Package session is the model that every part of skein speaks: entries, the
// records that a decoder streams, the tree that they fold into, and sessions.
// It does no I/O.
package session

import (
	"slices"
	"strings"
	"time"
)

// Kind says what a block of text is.
type Kind uint8

// The kinds of block.
const (
	Prompt      Kind = iota // typed by a person for the model
	Reply                   // the model's answer
	Thinking                // the model's reasoning; empty when only its signature was stored
	ToolCall                // Text holds the arguments' values, a line each
	ToolResult              // what a call returned
	Shell                   // a shell line that a person ran; its output is a ToolResult
	Message                 // from another agent or a program: a brief, a report, a notification
	Compaction              // the summary that replaced earlier turns
	Context                 // facts that the agent gathered and a new session should inherit
	Command                 // a built-in slash command
	Injected                // boilerplate that the harness added to the conversation
	System                  // the system prompt, or with Tool set, tool definitions
	Image                   // an image or another attachment; its bytes are not decoded
	Interrupt               // a person stopped the turn
	ModelChange             // Text names the new model
	Failure                 // an error of the harness or the provider
	Approval                // the harness asked leave for Call; Text says for what
	Diagnostic              // a record for tracing only: Tool names it, Input holds its attributes
)

var kindNames = [...]string{
	"prompt", "reply", "thinking", "tool_call", "tool_result", "shell", "message", "compaction", "context",
	"command", "injected", "system", "image", "interrupt", "model_change", "error", "approval", "diagnostic",
}

func (k Kind) String() string { return kindNames[k] }

// MarshalText gives the kind's name in JSON.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// IsConversation reports whether the kind is something said or run, as opposed to
// bookkeeping. Only such text is searched, and only it counts as activity.
func (k Kind) IsConversation() bool { return k <= Context }

// IsTool reports whether the kind is something run, or its output.
func (k Kind) IsTool() bool { return k == ToolCall || k == ToolResult || k == Shell }

// Kinds is a set of kinds.
type Kinds uint32

// KindsOf returns the set that holds the given kinds.
func KindsOf(kinds ...Kind) (set Kinds) {
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether the set holds kind.
func (s Kinds) Has(kind Kind) bool { return s&(1<<kind) != 0 }

// Block is one piece of an entry.
type Block struct {
	Kind   Kind
	Text   string
	Tool   string        // the tool's name; results may leave it to their call
	Call   string        // the id that pairs a call with its result
	Input  string        // a call's arguments as JSON, when they were recorded as such
	Files  []string      // the files that a call edits, as recorded; a failed result cancels them
	Took   time.Duration // how long a result took, where it shares an entry with its call
	Failed bool
	// Echo marks a second copy of text that another block shows. It may be the
	// fuller one, so it is searched, but it is never shown or counted.
	Echo bool
}

// Entry is one step of a conversation, and the unit that a REF names.
type Entry struct {
	ID      string // survives appends, moves and compression
	Time    time.Time
	End     time.Time // when the work finished, where that is recorded apart
	Agent   string    // set for a subagent's entry inside its parent's transcript
	Model   string
	Request string // shared by the entries of one model response
	Stop    string // why the model stopped, in the provider's words
	Usage   Usage
	Blocks  []Block
}

// Kinds returns the kinds of the blocks that are shown.
func (e *Entry) Kinds() (set Kinds) {
	for i := range e.Blocks {
		if !e.Blocks[i].Echo {
			set |= 1 << e.Blocks[i].Kind
		}
	}
	return set
}

// Text joins the text of the shown blocks of one kind.
func (e *Entry) Text(kind Kind) string {
	var texts []string
	for i := range e.Blocks {
		if b := &e.Blocks[i]; b.Kind == kind && !b.Echo && b.Text != "" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Clone returns a copy that shares no memory with a decoder's buffers.
func (e *Entry) Clone() Entry {
	clone := *e
	own(&clone.ID, &clone.Agent, &clone.Model, &clone.Request, &clone.Stop)
	clone.Blocks = slices.Clone(e.Blocks)
	for i := range clone.Blocks {
		b := &clone.Blocks[i]
		own(&b.Text, &b.Tool, &b.Call, &b.Input)
		b.Files = slices.Clone(b.Files)
		for j := range b.Files {
			own(&b.Files[j])
		}
	}
	return clone
}

func own(texts ...*string) {
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}

// ShortEntry abbreviates a random entry id. Other ids begin with a clock or a
// counter, so they stay whole.
func ShortEntry(id string) string {
	if len(id) > 8 && strings.Trim(id[:8], "0123456789abcdef") == "" && !strings.HasPrefix(id, "0000") {
		return id[:8]
	}
	return id
}
