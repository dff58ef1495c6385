package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/peer"
	"skein/internal/search"
	"skein/internal/store"
)

// scope is how far from the working folder sessions are shown.
type scope int

const (
	everywhere scope = iota
	thisFolder
	thisRepository
	scopes
)

func (s scope) String() string { return [...]string{"everywhere", "this folder", "this repository"}[s] }

// question is what the person has asked of the list.
type question struct {
	text  string
	scope scope
	side
	asked bool // false in the zero value, which no answer has
}

// listing is one run of a question.
type listing struct {
	question
	limit   int
	catalog *catalog.Catalog
}

type sessionList struct {
	scroller
	query    field
	scope    scope
	side     side
	recalled bool               // which side was shown last time
	opened   map[store.Key]bool // the branches that show their forks
	within   *core.Scope        // the repository, once git has been asked

	job           job
	asked, shown  listing
	local, result core.SearchResult // this machine's, and with the hosts'
	problem       error             // with the query
	groups        []fleet.Group
	families      []*core.Relative
	matches       map[*catalog.Session][]search.Match
	rows          []row
	drawn         map[rowLook][]string
	folderWidth   int // of the first rows' folders' names
}

// row is a line of the Sessions tab. Most are a session.
type row struct {
	*core.Relative
	open  bool
	group *fleet.Group // in place of a session; a row with neither shows or hides the delegates
}

func (m *model) question() question {
	return question{strings.TrimSpace(m.sessions.query.String()), m.sessions.scope, m.sessions.side, true}
}

func (l *sessionList) searching() bool { return l.result.Query != nil && l.result.Query.HasText() }

func (l *sessionList) selected() *catalog.Session {
	if l.at < len(l.rows) && l.rows[l.at].Relative != nil {
		return l.rows[l.at].Session
	}
	return nil
}

func (m *model) syncSessions() tea.Cmd {
	l := &m.sessions
	screenful := max(m.layout().list.height/2+2, 11)
	want := listing{m.question(), screenful, m.look.Catalog}
	if want.question == l.asked.question {
		if l.job.running() { // a busy store must not keep a slow search from ever ending
			return nil
		}
		want.limit = max(screenful, l.asked.limit)
		if more := l.result.AtLeast || len(l.result.Hits) < l.result.Total; more && l.at > 0 && l.at+screenful/2 >= len(l.rows) {
			want.limit *= 3
		}
	}
	if want == l.asked || !l.recalled {
		return nil
	}
	typed := l.asked.asked && want.text != l.asked.text && want.text != ""
	l.asked = want
	look, within := m.look, l.within
	return l.job.start(m.ctx, func(ctx context.Context) update {
		if typed { // the key's echo goes first, since a search takes every core
			time.Sleep(2 * time.Millisecond)
		}
		options := core.SearchOptions{Query: want.text, Limit: want.limit}
		switch want.scope {
		case thisFolder:
			options.Filter.Dirs = []string{"."}
		case thisRepository:
			if within == nil {
				within = new(core.ScopeOf(ctx, look.Env))
			}
			options.Filter.Only = within.Test()
		}
		want.narrow(&options.Filter)
		result, err := look.Browse(ctx, options)
		var groups []fleet.Group
		if want.orchestration && err == nil {
			groups, err = orchestrations(ctx, look, want.text)
		}
		return func(m *model) tea.Cmd {
			l.within = within
			before := l.shown.question
			before.delegates = want.delegates // revealing them moves nothing
			fresh := want.question != before
			l.shown, l.local, l.groups, l.problem = want, result, groups, err
			m.showRows(fresh)
			return nil
		}
	})
}

// showRows puts the answers together. The selection stays on its session, unless the question is a fresh one.
func (m *model) showRows(fresh bool) {
	l := &m.sessions
	selected, group := l.selected(), l.selectedGroup()
	if fresh {
		l.scroller, selected, group = scroller{}, nil, nil
	}
	l.result, l.matches = peer.Interleave(l.local, m.hosts.answersTo(l.shown.question)...), map[*catalog.Session][]search.Match{}
	sessions := make([]*catalog.Session, len(l.result.Hits))
	for i, hit := range l.result.Hits {
		if sessions[i] = hit.Session; len(hit.Matches) > 0 {
			l.matches[hit.Session] = hit.Matches
		}
	}
	if selected == nil && group == nil && len(sessions) > 0 && l.shown.text != "" {
		selected = sessions[0] // the best match may be a fork, below its parent
	}
	l.families = core.Forest(sessions)
	l.arrange(selected)
	if at := slices.IndexFunc(l.groups, func(g fleet.Group) bool { return group != nil && g.ID == group.ID }); at >= 0 {
		l.at = at
	}
}

// arrange lists the rows that show, and selects a session if it is among them.
func (l *sessionList) arrange(selected *catalog.Session) {
	l.rows, l.drawn = make([]row, 0, len(l.families)), nil
	for i := range l.groups {
		l.rows = append(l.rows, row{group: &l.groups[i]})
	}
	var add func([]*core.Relative)
	add = func(relatives []*core.Relative) {
		for _, r := range relatives {
			open := len(r.Children) > 0 && (l.shown.text != "" || l.opened[core.KeyOf(r.Session)])
			if l.rows = append(l.rows, row{Relative: r, open: open}); open {
				add(r.Children)
			}
		}
	}
	add(l.families)
	if l.hiddenDelegates() > 0 {
		l.rows = append(l.rows, row{})
	}
	l.folderWidth = 0
	for _, family := range l.families[:min(len(l.families), 100)] {
		l.folderWidth = max(l.folderWidth, len(family.FolderName()))
	}
	if selected != nil {
		l.selectSession(selected)
	}
	l.at = max(0, min(l.at, len(l.rows)-1))
}

func (l *sessionList) selectSession(s *catalog.Session) {
	if at := slices.IndexFunc(l.rows, func(r row) bool {
		return r.Relative != nil && r.ID == s.ID && r.Harness == s.Harness && r.Host == s.Host
	}); at >= 0 {
		l.at = at
	}
}

func (l *sessionList) setOpen(s *catalog.Session, open bool) {
	if l.opened == nil {
		l.opened = map[store.Key]bool{}
	}
	l.opened[core.KeyOf(s)] = open
	l.arrange(l.selected())
}

func (l *sessionList) expand() {
	if s := l.selected(); s != nil {
		l.setOpen(s, true)
	}
}

// collapse closes the selected branch or, from a row without an open one, goes up to its parent.
func (l *sessionList) collapse() {
	switch s := l.selected(); {
	case s == nil:
	case l.rows[l.at].open:
		l.setOpen(s, false)
	case l.rows[l.at].Depth > 0:
		l.selectSession(s.Parent)
	}
}
