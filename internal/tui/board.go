package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/safetext"
	"skein/internal/store"
	"skein/internal/term"
)

func (m *model) groupPreview(g *fleet.Group) (previewed, maker) {
	look, t := m.look, typesetting{group: g.ID, width: m.layout().preview.width, excerpt: true}
	return previewed{row: g.ID, width: t.width, view: look.View, version: look.Catalog}, func(ctx context.Context) (p page, _ facts) {
		if t.width > 0 {
			p = t.lay(ctx, look)
		}
		return p, facts{}
	}
}

// board lays out a group: why it waits, its tasks, and who is in it. An excerpt leaves the tasks' notes out.
func (t typesetting) board(ctx context.Context, look core.Look) (p page) {
	f := fleet.New(look.Options)
	g, err := f.Describe(ctx, look.Core, t.group)
	if err != nil {
		return p.failed(err, t.width)
	}
	p.head = []string{paint(term.Bold, cmp.Or(textOf(g.Goal), "Group "+g.ID)), dim(safetext.Line(term.Dotted(g.Harness, look.Env.Tilde(g.Dir), textOf(g.Integration))))}
	if g.NeedsYou {
		p.add(append(wrapped(term.Highlight, "It asks: "+cmp.Or(textOf(g.Question), "(hidden)"), t.width, 12), "")...)
	}
	if g.Reason != nil && g.State != fleet.Running {
		p.add(append(wrapped(term.Yellow, safetext.Line(*g.Reason+". "+textOf(g.WayOn)), t.width, 8), "")...)
	}
	tasks, err := f.Board(ctx, g.ID)
	if err != nil {
		p.add(wrapped(term.Red, safetext.Line(err.Error()), t.width, 4)...)
	} else if len(tasks) == 0 {
		p.add(dim("The board has no tasks yet."))
	}
	for _, task := range tasks {
		t.addTask(&p, task, look)
	}
	p.add("")
	for _, d := range g.Delegates {
		t.put(&p, line{text: chip(store.Membership{Kind: d.Kind}, g.Colour) + textOf(d.Name) + "  " + dim(safetext.Line(term.Dotted(d.Harness, string(d.State), textOf(d.Branch))))})
	}
	return p
}

func (t typesetting) addTask(p *page, task fleet.Task, look core.Look) {
	const indent = 18
	if task.NeedsYou {
		if p.waiting = append(p.waiting, task.ID); len(p.waiting) == 1 && !t.excerpt {
			p.focus = len(p.lines)
		}
	}
	put := func(text string) { t.put(p, line{text, fmt.Sprint(task.ID), task.ID}) }
	colour := map[store.Status]term.Colour{store.Queued: term.Dim, store.InProgress: term.Yellow, store.InReview: term.Magenta, store.Ready: accent, store.Done: term.Green}[task.Status]
	put(dim(padLeft(fmt.Sprint(task.ID), 3)) + "  " + paint(cmp.Or(colour, term.Red), pad(string(task.Status), indent-5)) + cmp.Or(textOf(task.Title), "(hidden)") +
		dim("  "+term.Dotted(textOf(task.Assignee), task.Review())))
	if t.excerpt {
		return
	}
	most := 3
	if t.unfold {
		most = 1 << 20
	}
	remarks := []string{textOf(task.Branch), textOf(task.Detail)}
	for _, note := range task.Notes {
		remarks = append(remarks, term.Dotted(term.Ago(note.Time, look.Now), textOf(note.Author), textOf(note.Text)))
	}
	for _, remark := range remarks {
		if remark != "" {
			for _, text := range wrapped(term.Dim, remark, min(t.width, widestText)-indent, most) {
				put(spaces(indent) + text)
			}
		}
	}
}

func (m *model) boardAction(membership store.Membership) action {
	a := action{keys: "alt+t", label: "Show its group's task board", run: does(func() { m.reader = &reader{group: membership.Group} })}
	if membership.Group == "" {
		a.why = errors.New("it is in no group")
	} else if membership.Standing == store.Leads {
		a.why = errors.New("a lead has no board")
	}
	return a
}

func (m *model) unblockAction() action {
	r, number := m.reader, 0
	if r.at < len(r.lines) {
		number = r.lines[r.at].turn
	}
	a := action{keys: "r", label: "Retry a task after three failed reviews", hint: "retry", run: does(func() {
		m.ask(fmt.Sprint("Retry task ", number), "retry", textInput("Advice", "", "optional"), func(advice string) (tea.Cmd, error) {
			return m.act("", func(_ context.Context, c *core.Core) (outcome, error) {
				return said("It has new rounds of review."), fleet.New(c.Options).Unblock(r.group, number, advice)
			}), nil
		})
	})}
	if number == 0 {
		a.why = errors.New("no task is selected")
	} else if !slices.Contains(r.waiting, number) {
		a.why = fmt.Errorf("task %d does not wait for you", number)
	}
	return a
}
