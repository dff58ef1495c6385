package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
	"skein/internal/store"
	"skein/internal/term"
)

// notesDialog lists a session's notes above a line for a new one.
type notesDialog struct {
	key      store.Key
	draft    field
	selected int64 // a note's id, or zero for the draft
	doomed   bool  // the selected note goes at the next press of the key
}

func (d *notesDialog) press(m *model, key tea.KeyPressMsg) tea.Cmd {
	name, notes, doomed := nameOf(key), m.look.Notes(d.key), d.doomed
	at := slices.IndexFunc(notes, func(n core.NoteJSON) bool { return n.ID == d.selected })
	if at < 0 {
		at, d.selected = len(notes), 0
	}
	delta, moves := step(name, 4)
	switch d.doomed = false; {
	case leaves(name) && m.Notes.ID != "":
		m.chose = true
		return tea.Quit
	case leaves(name):
		m.dialog = nil
	case moves:
		d.selected = append(notes, core.NoteJSON{})[max(0, min(at+delta, len(notes)))].ID
	case d.selected != 0 && slices.Contains([]string{"delete", "backspace", "ctrl+d"}, name):
		if d.doomed = !doomed; doomed {
			id := d.selected
			return m.act("", func(_ context.Context, c *core.Core) (outcome, error) { return outcome{}, c.RemoveNotes(d.key, id) })
		}
	case name == "enter" && strings.TrimSpace(d.draft.String()) != "":
		text := d.draft.String()
		return m.act("", func(_ context.Context, c *core.Core) (outcome, error) {
			_, err := c.AddNote(d.key, text)
			return outcome{then: func(*model) tea.Cmd { // only now, so that a failure loses no text
				d.draft.set(strings.TrimPrefix(d.draft.String(), text))
				return nil
			}}, err
		})
	case d.draft.edit(key):
		d.selected = 0
	}
	return nil
}

func (d *notesDialog) draw(m *model, width, height int) sheet {
	const ageWidth = 5
	s := sheet{title: "Notes", hint: "enter add · ↑ choose a note · esc close"}
	if session := m.look.Find(d.key); session != nil {
		s.title += " on " + m.Core.View.Called(session)
	}
	var owners []int64
	top := -1
	for _, note := range m.look.Notes(d.key) {
		if note.ID == d.selected {
			top, s.hint = len(s.lines), "del delete · ↑↓ choose · esc close"
		}
		age := term.Age(note.Time, m.look.Now)
		for _, text := range wrapped(term.Plain, cmp.Or(note.Text, "(hidden)"), width-2-ageWidth, max(height-2, 1)) {
			s.lines, owners, age = append(s.lines, m.marked(dim(pad(age, ageWidth))+text, width, note.ID == d.selected)), append(owners, note.ID), ""
		}
	}
	if len(s.lines) == 0 {
		s.lines, owners = []string{dim("  No notes yet.")}, []int64{0}
	}
	room := max(height-2, 1)
	if last := max(0, len(s.lines)-room); top < 0 || top > last {
		top = last
	}
	s.lines, owners = s.lines[top:min(top+room, len(s.lines))], owners[top:]
	typed, x := d.draft.view(width-2, "Write a note")
	if s.lines = append(s.lines, "", paint(strong, "❯ ")+typed); d.doomed {
		s.lines[len(s.lines)-1] = paint(term.Yellow, "  Press it again to delete this note.")
	} else if d.selected == 0 {
		s.cursor = tea.NewCursor(2+x, len(s.lines)-1)
	}
	s.click = func(line int) tea.Cmd {
		if d.selected, d.doomed = 0, false; line < len(s.lines)-2 {
			d.selected = owners[line]
		}
		return nil
	}
	return s
}
