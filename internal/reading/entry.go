// Package reading turns a transcript into what people and programs read, in three
// steps that each stream:
//
//	Reader.Events   chooses entries and masks them; an Entry is also the JSON form
//	Items           adds turn headings and notes, and puts each result with its call
//	Layout.Lines    folds and wraps an item for a terminal
package reading

import (
	"cmp"
	"encoding/json"
	"time"

	"skein/internal/core"
	"skein/internal/session"
	"skein/internal/transcript"
)

// Entry is an entry that is safe to show. Nothing in it is cut. What is unknown is null.
type Entry struct {
	ID        string  `json:"id"`
	ShortID   string  `json:"short_id"`
	Ref       string  `json:"ref"`
	Turn      int     `json:"turn"`
	Role      string  `json:"role"`
	Time      *string `json:"time"`
	Model     *string `json:"model"`
	Agent     *string `json:"agent"`
	Abandoned bool    `json:"abandoned"`
	Blocks    []Block `json:"blocks"`

	Node      int32     `json:"-"`
	At        time.Time `json:"-"`
	OpensTurn bool      `json:"-"`
	Target    bool      `json:"-"` // the REF named it
}

// Block is one piece of an entry.
type Block struct {
	Kind   session.Kind    `json:"kind"`
	Text   string          `json:"text"`
	Tool   string          `json:"tool,omitempty"`
	Call   string          `json:"call_id,omitempty"`
	Input  json.RawMessage `json:"input,omitempty"`
	Files  []string        `json:"files,omitempty"`
	Failed bool            `json:"failed,omitempty"`
	Echo   bool            `json:"echo,omitempty"` // a second copy of other text

	Gist      string     `json:"-"` // a call, or the call that a result answers, on one line
	Arguments []Argument `json:"-"`
}

// boilerplate is what a harness adds for the model or for itself.
const boilerplate session.Kinds = 1<<session.Injected | 1<<session.System | 1<<session.Diagnostic

// Mask prepares a block for showing. dir is the folder that paths in its gist are relative to.
func Mask(view core.View, dir string, b *session.Block) Block {
	block := Block{
		Kind: b.Kind, Tool: view.Label(b.Tool), Call: view.Label(b.Call), Input: view.Document(b.Input), Failed: b.Failed, Echo: b.Echo,
	}
	switch {
	case b.Kind == session.ModelChange:
		block.Text = view.Label(b.Text)
	case block.Input != nil: // b.Text has the values without the names that mark some as secrets
		block.Arguments = Arguments(block.Input)
		block.Text = spell(block.Arguments)
	default:
		block.Text = view.Text(b.Text)
	}
	for _, file := range b.Files {
		if file = view.Line(file); file != "" {
			block.Files = append(block.Files, file)
		}
	}
	if b.Kind == session.ToolCall {
		block.Gist = gist(&block, dir)
	}
	return block
}

// entry masks the blocks of an entry that are to be shown.
func (r *Reader) entry(e *transcript.Entry) *Entry {
	v, view := r.conversation, r.view
	short, turn := view.Label(v.ShortID(e.Node)), v.TurnOf(e.Node)
	entry := &Entry{
		ID: view.Label(e.ID), ShortID: short, Ref: view.Label(v.Session.ShortID) + ":" + short, Turn: int(turn.Number),
		Time: core.OrNull(core.Timestamp(e.Time)), Model: core.OrNull(view.Label(e.Model)), Agent: core.OrNull(view.Label(e.Agent)),
		Abandoned: e.Abandoned, Blocks: []Block{}, Node: e.Node, At: e.Time, OpensTurn: turn.Prompt == e.Node, Target: e.Node == v.Target,
	}
	for i := range e.Blocks {
		b := &e.Blocks[i]
		if b.Echo && b.Text == "" || !entry.Target && (b.Echo || !r.shown().Has(b.Kind)) {
			continue
		}
		block := Mask(view, v.Session.CWD, b)
		r.pair(&block)
		entry.Blocks = append(entry.Blocks, block)
	}
	entry.Role = role(entry.Blocks)
	return entry
}

// pair tells a result which call it answers.
func (r *Reader) pair(b *Block) {
	switch {
	case b.Call == "":
	case b.Kind == session.ToolCall:
		r.calls[b.Call] = Block{Tool: b.Tool, Gist: b.Gist}
	case b.Kind == session.ToolResult:
		b.Tool, b.Gist = cmp.Or(r.calls[b.Call].Tool, b.Tool), r.calls[b.Call].Gist
		delete(r.calls, b.Call)
	}
}

func role(blocks []Block) string {
	var kinds session.Kinds
	for i := range blocks {
		kinds |= session.KindsOf(blocks[i].Kind)
	}
	switch {
	case kinds&session.KindsOf(session.Prompt, session.Shell, session.Command) != 0:
		return "user"
	case kinds&transcript.Responses != 0:
		return "assistant"
	case kinds.Has(session.ToolResult):
		return "tool"
	}
	return "system"
}
