package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"skein/internal/carry"
	"skein/internal/core"
	"skein/internal/reading"
	"skein/internal/session"
	"skein/internal/term"
)

const (
	leadIn        = 2   // entries shown before the one that a REF names
	foldedBytes   = 600 // of a tool's input or output, or of thinking
	smallestSlice = 50  // tokens; less of an entry is not worth starting
)

type readArguments struct {
	Ref    string `json:"ref" jsonschema:"a REF from search_sessions or list_sessions: harness:id, or harness:id:entry"`
	Tail   int    `json:"tail,omitempty" jsonschema:"read only this many of the last turns"`
	Full   bool   `json:"full,omitempty" jsonschema:"show tool input, tool output and thinking whole, not shortened"`
	Cursor string `json:"cursor,omitempty" jsonschema:"from the end of the previous page; keep the other arguments the same"`
	Budget
}

// cursor is a place in a conversation: an entry, and how many bytes of its text were shown.
type cursor struct {
	node int32
	skip int
}

func (c cursor) String() string { return fmt.Sprintf("%d.%d", c.node, c.skip) }

func parseCursor(text string) (c cursor, err error) {
	if text == "" {
		return c, nil
	}
	if _, err := fmt.Sscanf(text, "%d.%d", &c.node, &c.skip); err != nil || c.node < 0 || c.skip < 0 {
		return c, fmt.Errorf("%q is not a cursor; pass the one that ends the previous page, or none", text)
	}
	return c, nil
}

func readSession(ctx context.Context, l look, in readArguments) (string, error) {
	from, err := parseCursor(in.Cursor)
	if err != nil {
		return "", err
	}
	ref, err := l.ResolveWithin(ctx, l.scope, in.Ref)
	if _, several := errors.AsType[*core.AmbiguousError](err); several {
		return "", fmt.Errorf("%w; use a REF from search_sessions or list_sessions", err)
	} else if err != nil {
		return "", err
	}
	conversation, err := l.Read(ctx, ref)
	if err != nil {
		return "", err
	}
	options := reading.Options{From: from.node, Before: leadIn}
	if in.Tail > 0 && ref.Entry == "" {
		options.Tail = &in.Tail
	}
	reader, err := reading.NewReader(l.View, conversation, options)
	if err != nil {
		return "", err
	}
	var warnings []string
	if damage := conversation.Damage(); damage != "" {
		warnings = append(warnings, damage)
	}
	p := newPage(in.Budget, warnings)
	p.add("\n" + l.describe(ref.Session))
	return p.fill(reader, from, in.Full)
}

func (p *page) fill(reader *reading.Reader, from cursor, full bool) (string, error) {
	empty := true
	for event, err := range reader.Events() {
		switch {
		case err != nil:
			return "", err
		case event.Earlier > 0 && from == cursor{}:
			p.add(fmt.Sprintf("\n(Earlier entries, not shown: %d.)\n", event.Earlier))
		case event.Abandoned > 0:
			p.add(fmt.Sprintf("\n(Rewound entries, not shown: %d.)\n", event.Abandoned))
		case event.Entry != nil:
			at := cursor{node: event.Entry.Node}
			if at.node == from.node {
				at.skip = from.skip
			}
			if rest, more := p.addEntry(event.Entry, at, full, empty); more {
				return p.end("More follows. Call again with cursor %q.", rest), nil
			}
			empty = false
		}
	}
	return p.end("End of the conversation."), nil
}

// addEntry adds what fits of an entry from a cursor on, and says where to go on if that is not all.
func (p *page) addEntry(e *reading.Entry, at cursor, full, first bool) (rest cursor, more bool) {
	state := ""
	if e.Abandoned {
		state = "rewound"
	} else if at.skip > 0 {
		state = "continued"
	}
	heading := "\nREF " + term.Dotted(e.Ref, fmt.Sprint("turn ", e.Turn), e.Role, state) + "\n"
	text := entryText(e, full || e.Target)
	if text = text[min(at.skip, len(text)):]; text == "" {
		return at, false
	}
	shown := text
	for !p.fits(heading+quote(shown)) && carry.Estimate(shown) > smallestSlice {
		end := min(len(shown)*9/10, 4*mostTokens)
		for end > 0 && !utf8.RuneStart(shown[end]) {
			end--
		}
		shown = shown[:end]
	}
	if !first && !p.fits(heading+quote(shown)) {
		return at, true
	}
	p.add(heading + quote(shown))
	at.skip += len(shown)
	return at, len(shown) < len(text)
}

func entryText(e *reading.Entry, whole bool) string {
	var parts []string
	for i := range e.Blocks {
		b := &e.Blocks[i]
		text := strings.Trim(b.Text, "\n")
		switch b.Kind {
		case session.Prompt, session.Reply, session.Command:
		case session.Shell:
			text = "$ " + text
		default:
			if !whole {
				text = carry.Ends(text, foldedBytes)
			}
			label := b.Label()
			if b.Kind == session.ToolResult { // its call may be on another page, and a cursor needs the same text on each
				label = "Result"
			}
			if b.Failed {
				label += ", failed"
			}
			text = strings.TrimSpace("[" + label + "] " + text)
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}
