package reading

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"skein/internal/session"
	"skein/internal/term"
)

// Item is one thing on a page: a turn's heading, a note, or a block of an entry.
type Item struct {
	Entry   *Entry // nil for a note
	Heading bool   // the entry opens a turn
	Note    string
	Block   *Block
	Result  *Item // of a call, if it came soon enough
	Pause   bool  // nothing follows for now, so flush
}

// maxHeld bounds the items that wait for the result of an earlier call.
const maxHeld = 64

type arranger struct {
	held      []Item
	model     string
	abandoned bool
}

// Items arranges events for reading.
func Items(events iter.Seq2[Event, error]) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		var a arranger
		for event, err := range events {
			a.add(event)
			flush := err != nil || event.CaughtUp || event.Entry != nil && event.Entry.OpensTurn
			for len(a.held) > 0 && (flush || len(a.held) > maxHeld || !a.held[0].awaitsResult()) {
				if !yield(a.held[0], nil) {
					return
				}
				a.held = a.held[1:]
			}
			if err != nil {
				yield(Item{}, err)
				return
			}
		}
	}
}

func (i *Item) awaitsResult() bool {
	return i.Block != nil && i.Result == nil && (i.Block.Kind == session.ToolCall || i.Block.Kind == session.Shell)
}

// IsTarget reports whether the item shows the entry that the REF named.
func (i *Item) IsTarget() bool {
	return i.Entry != nil && i.Entry.Target || i.Result != nil && i.Result.Entry.Target
}

func (a *arranger) note(format string, args ...any) {
	a.held = append(a.held, Item{Note: fmt.Sprintf(format, args...)})
}

func entries(count int) string {
	if count == 1 {
		return "1 entry"
	}
	return term.Count(int64(count)) + " entries"
}

func (a *arranger) add(event Event) {
	switch {
	case event.Entry != nil:
		a.addEntry(event.Entry)
	case event.Earlier > 0:
		a.note("… %s before this", entries(event.Earlier))
	case event.Abandoned > 0:
		a.note("↶ Rewound: %s abandoned here; --branches shows them", entries(event.Abandoned))
	case event.Rewound != nil:
		a.note("↶ Rewound: %s above abandoned, from %s on", entries(len(event.Rewound)), session.ShortEntry(event.Rewound[0]))
	case event.CaughtUp:
		a.held = append(a.held, Item{Pause: true})
	}
}

func (a *arranger) addEntry(e *Entry) {
	if e.Abandoned && !a.abandoned {
		a.note("↷ An abandoned branch starts here")
	} else if a.abandoned && !e.Abandoned {
		a.note("↶ Rewound: the conversation goes on from before that branch")
	}
	if a.abandoned = e.Abandoned; e.OpensTurn {
		a.held = append(a.held, Item{Entry: e, Heading: true})
	}
	if e.Model != nil && e.Agent == nil {
		a.useModel(*e.Model, false)
	}
	if len(e.Blocks) == 0 {
		a.held = append(a.held, Item{Entry: e, Block: &Block{Kind: session.Diagnostic, Tool: "no text"}})
	}
	for i := range e.Blocks {
		item := Item{Entry: e, Block: &e.Blocks[i]}
		switch b := item.Block; {
		case b.Kind == session.ModelChange && !e.Target:
			a.useModel(b.Text, e.Turn > 0)
		case (b.Kind == session.Thinking || b.Kind == session.Reply && b.Text != "") && strings.TrimSpace(b.Text) == "" && !e.Target:
		case b.Kind != session.ToolResult || !a.attach(item):
			a.held = append(a.held, item)
		}
	}
}

// useModel notes a change of model. The first model seen is none, unless the store says so.
func (a *arranger) useModel(model string, recorded bool) {
	if model != a.model && a.model != "" {
		a.note("⇄ Model changed from %s to %s", a.model, model)
	} else if model != a.model && recorded {
		a.note("⇄ Model changed to %s", model)
	}
	a.model = model
}

func (a *arranger) attach(result Item) bool {
	at := slices.IndexFunc(a.held, func(call Item) bool { return call.awaitsResult() && call.Block.Call == result.Block.Call })
	if at >= 0 {
		a.held[at].Result = &result
	}
	return at >= 0
}

// Label names a block that is not speech, for a heading or a folded line.
func (b *Block) Label() string {
	label := [...]string{
		session.Thinking: "Thinking", session.ToolResult: "Result", session.Message: "Message",
		session.Compaction: "Compacted: earlier turns were replaced by a summary", session.Context: "Context",
		session.Injected: "Added by the harness", session.System: "System prompt", session.Image: "Attachment",
		session.Interrupt: "Interrupted", session.ModelChange: "Model changed", session.Failure: "Error",
		session.Approval: "Asked for approval", session.Diagnostic: "Record",
	}[b.Kind]
	switch {
	case b.Kind == session.ToolCall:
		return b.Tool
	case b.Kind == session.ToolResult && b.Tool != "":
		return "Result of " + b.Tool
	case b.Tool != "":
		return label + " (" + b.Tool + ")"
	}
	return label
}

// Title is the heading of the turn that an entry opens.
func (e *Entry) Title() string {
	var when, state string
	if !e.At.IsZero() {
		when = e.At.Local().Format("2006-01-02 15:04")
	}
	if e.Abandoned {
		state = "abandoned"
	}
	return term.Dotted(fmt.Sprintf("Turn %d", e.Turn), when, state)
}
