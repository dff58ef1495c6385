package tui

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/launch"
	"skein/internal/peer"
)

const (
	hostPause = 250 * time.Millisecond // each question is a connection, so typing or moving must stop first
	hostRows  = 100
)

// hostAnswers are what other machines have said. They join the list as they come, and nothing waits for them.
type hostAnswers struct {
	asked   hostRequest
	cancel  context.CancelFunc
	answers map[string]core.SearchResult
	waiting []string
	warned  map[string]bool
}

type hostRequest struct {
	question
	limit int
	view  core.View
}

func (h *hostAnswers) answersTo(q question) (answers []core.SearchResult) {
	for _, name := range slices.Sorted(maps.Keys(h.answers)) {
		if h.asked.question == q {
			answers = append(answers, h.answers[name])
		}
	}
	return answers
}

func (m *model) syncHosts() tea.Cmd {
	h, l := &m.hosts, &m.sessions
	want := hostRequest{l.shown.question, max(hostRows, l.shown.limit), m.Core.View}
	if !m.Core.HostChoice.IsSet() || !want.asked || want == h.asked || l.problem != nil {
		return nil
	}
	pause := hostPause
	if h.cancel == nil {
		pause, h.warned = 0, map[string]bool{}
	} else {
		h.cancel()
	}
	if want.question != h.asked.question {
		h.answers = map[string]core.SearchResult{}
	}
	ctx, cancel := context.WithCancel(m.ctx)
	h.asked, h.cancel = want, cancel
	options, search := m.Core, core.SearchOptions{Query: want.text, Limit: want.limit}
	want.narrow(&search.Filter)
	if want.scope != everywhere {
		search.Filter.Dirs = []string{"."}
	}
	return func() tea.Msg {
		hosts, err := peer.Hosts(options)
		if !paused(ctx, pause) {
			return nil
		}
		results := peer.SearchHosts(ctx, hosts, search)
		return update(func(m *model) tea.Cmd {
			if err != nil {
				return m.fail(err)
			} else if ctx.Err() != nil {
				return nil
			}
			h.waiting = nil
			var cmds []tea.Cmd
			for _, host := range hosts {
				h.waiting, cmds = append(h.waiting, host.Name), append(cmds, func() tea.Msg { return hostAnswered(ctx, <-results) })
			}
			return tea.Batch(cmds...)
		})
	}
}

func hostAnswered(ctx context.Context, r peer.HostResult) update {
	return func(m *model) tea.Cmd {
		if ctx.Err() != nil {
			return nil
		}
		h := &m.hosts
		h.waiting = slices.DeleteFunc(h.waiting, func(name string) bool { return name == r.Host.Name })
		h.answers[r.Host.Name] = r.SearchResult
		if m.showRows(false); r.Err != nil {
			r.Warnings = append(r.Warnings, r.Err.Error())
		}
		if warning := strings.Join(r.Warnings, "; "); warning != "" && !h.warned[warning] {
			h.warned[warning] = true
			return m.warn(warning)
		}
		return nil
	}
}

// paused waits, and reports false if ctx ends first.
func paused(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// abroad has the session's host lay it out.
func (t typesetting) abroad(ctx context.Context, options core.Options) (p page) {
	s := t.ref.Session
	args := []string{"log", s.Ref()}
	if t.excerpt && t.ref.Entry != "" {
		args[1] += ":" + t.ref.Entry
	} else if t.excerpt {
		args = append(args, "--tail=2")
	}
	host, err := peer.HostOf(options, s)
	var printed strings.Builder
	if err == nil && paused(ctx, hostPause) {
		_, err = host.Print(ctx, &printed, peer.Screen{Width: min(t.width, widestText)}, args...)
	}
	if err != nil {
		return p.failed(err, t.width)
	}
	// Another machine's output is text like any other: it brings no escapes along.
	for text := range strings.Lines(core.View{NoRedact: options.View.NoRedact}.Text(printed.String())) {
		t.put(&p, line{text: strings.TrimSuffix(text, "\n")})
	}
	p.focus = append(p.matches, len(p.lines))[0]
	return p
}

func (m *model) resumeAbroad(s *catalog.Session) tea.Cmd {
	printing := m.Print
	return m.act("Opening", func(ctx context.Context, c *core.Core) (outcome, error) {
		host, err := peer.HostOf(c.Options, s)
		if err != nil {
			return outcome{}, err
		}
		switch command := host.Open("resume", s.Ref()); {
		case printing:
			return outcome{handBack: launch.ShellLine(command)}, nil
		case c.Tmux().Inside():
			return outcome{focused: true}, peer.OpenAbroad(ctx, c, s, command)
		default:
			return outcome{terminal: func() error { return launch.Replace(c.Env, command) }}, nil
		}
	})
}

// resumeLine is Core.ResumeLine for a session that may be on another machine.
func resumeLine(ctx context.Context, c *core.Core, s *catalog.Session) (string, error) {
	if s.Host == "" {
		return c.ResumeLine(ctx, s)
	}
	host, err := peer.HostOf(c.Options, s)
	return launch.ShellLine(host.Open("resume", s.Ref())), err
}
