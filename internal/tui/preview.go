package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/search"
	"skein/internal/term"
)

// staleAfter is how long another row's preview may stay up, or the first frame wait for its rows.
// That spares quick ones a flicker.
const staleAfter = 120 * time.Millisecond

type preview struct {
	page
	hidden   bool
	scrolled int // lines from where it opened

	job          job
	asked, shown previewed
	facts
}

// facts are what it takes the disk to tell of the selected session.
type facts struct {
	core.Obstacles
	core.Retention
}

// rowName tells a session from every other, also from its copy on another machine.
func rowName(s *catalog.Session) string { return s.Host + " " + s.Ref() }

// previewed is everything that a preview depends on.
type previewed struct {
	row, entry string
	words      string
	width      int
	view       core.View
	version    any // changes when the contents may have
}

// maker makes a preview in the background.
type maker func(context.Context) (page, facts)

func (m *model) syncPreview() tea.Cmd {
	p := &m.preview
	want, build := m.sessionPreview()
	if m.Agents {
		want, build = m.agentPreview()
	} else if group := m.sessions.selectedGroup(); group != nil {
		want, build = m.groupPreview(group)
	}
	switch {
	case want == p.asked, want.row == p.asked.row && want.words == p.asked.words && want.view == p.asked.view && p.job.running():
		return nil
	case build == nil:
		p.job.stop()
		*p = preview{hidden: p.hidden, asked: want}
		return nil
	}
	p.asked = want
	return tea.Batch(p.job.start(m.ctx, func(ctx context.Context) update {
		made, known := build(ctx)
		return func(*model) tea.Cmd {
			if want.row != p.shown.row || want.entry != p.shown.entry {
				p.scrolled = 0
			}
			p.page, p.facts, p.shown = made, known, want
			return nil
		}
	}), m.after(staleAfter, func(*model) tea.Cmd {
		if p.asked == want && p.shown.row != want.row {
			p.page = page{head: []string{dim("Reading…")}}
		}
		return nil
	}))
}

// matchedEntry returns where the selected session matches, or "".
func (l *sessionList) matchedEntry() string {
	for _, match := range l.matches[l.selected()] {
		if match.Entry != "" {
			return match.Entry
		}
	}
	return ""
}

func (m *model) sessionPreview() (previewed, maker) {
	l, look, demo, width := &m.sessions, m.look, m.Demo, m.layout().preview.width
	s := l.selected()
	if s == nil {
		return previewed{}, nil
	}
	t := typesetting{ref: core.Ref{Session: s, Entry: l.matchedEntry()}, width: width, query: l.result.Query, excerpt: true}
	return previewed{rowName(s), t.ref.Entry, l.shown.text, width, look.View, s.Transcript}, func(ctx context.Context) (p page, o facts) {
		if !demo && s.Host == "" {
			o = facts{look.Obstacles(s), look.Retention(s)}
		}
		if width > 0 {
			p = t.lay(ctx, look)
			p.head = sessionHead(look, s, o, t.query, width)
		}
		return p, o
	}
}

// sessionHead says whose conversation follows, the most needed first.
func sessionHead(look core.Look, s *catalog.Session, o facts, query *search.Query, width int) []string {
	const shownNotes = 3
	head := []string{paint(term.Bold, look.View.Called(s))}
	if o.Resume != nil && s.State != catalog.Running {
		head = append(head, paint(term.Yellow, safetext.Line(core.WithoutFlags(o.Resume))))
	}
	kept := ""
	switch {
	case o.Due:
		head = append(head, paint(term.Yellow, "Due to be deleted "+o.When(look.Now)+"; alt+k keeps it"))
	case o.Rescued:
		kept = "only skein has it"
	case o.Kept:
		kept = "kept"
	}
	summary := s.Summary()
	head = append(head, dim(safetext.Line(term.Dotted(s.Host, kept, s.Harness.Info().Program+":"+s.ShortID, term.FitPath(look.Env.Tilde(look.View.Folder(s.CWD)), width/2),
		summary.Branch, term.Plural(summary.Prompts, "prompt"), summary.Model))))
	if descent := look.Descent(s); descent != "" && s.Host == "" {
		head = append(head, dim("↰ "+descent))
	}
	for _, note := range s.Notes[max(0, len(s.Notes)-shownNotes):] {
		if text := look.View.Line(note.Text); text != "" {
			text, _ = highlight(query, text)
			head = append(head, paint(term.Yellow, "✎ ")+text)
		}
	}
	return head
}

// window returns the part of the head that fits, and the lines left below it.
func (p *preview) window(height int) (head []string, rest int) {
	head = p.head[:min(len(p.head), height/3)]
	if height >= 14 && len(head) > 0 {
		head = append(head[:len(head):len(head)], "")
	}
	return head, height - len(head)
}

func (m *model) scrollPreview(delta int) {
	p := &m.preview
	_, height := p.window(m.layout().preview.height)
	opened := p.topFor(p.focus, height)
	p.scrolled = p.clamp(opened+p.scrolled+delta, height) - opened
}

func (m *model) previewLines(area box) (lines []string) {
	p := &m.preview
	head, height := p.window(area.height)
	for _, text := range head {
		lines = append(lines, term.Fit(text, area.width))
	}
	top := p.clamp(p.topFor(p.focus, height)+p.scrolled, height)
	for _, l := range p.lines[top:min(top+height, len(p.lines))] {
		lines = append(lines, term.Fit(l.text, area.width))
	}
	return lines
}
