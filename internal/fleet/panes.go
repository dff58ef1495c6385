package fleet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/launch"
	"skein/internal/store"
	"skein/internal/tmux"
)

// place chooses where a member's pane goes. The head has a window of its own, and is split only once.
func (l *ledger) place(ctx context.Context, server tmux.Server, m *store.Member, session string) tmux.Spec {
	spec := tmux.Spec{WindowName: strings.ToLower(Chip(l.head.Membership)) + " " + l.ID}
	if m == l.head {
		here, _ := server.Here(ctx) // outside tmux, any session will do
		spec.Session = cmp.Or(session, here.Session)
		return spec
	}
	panes, _ := server.Panes(ctx) // opening the pane reports a failure
	var head tmux.Pane
	var near, far []tmux.Pane
	for _, pane := range panes {
		if int64(pane.Launch) == l.head.Launch {
			head = pane
		}
	}
	for _, pane := range panes {
		owner := l.find(func(m *store.Member) bool { return m.Launch == int64(pane.Launch) && m != l.head })
		if pane.Launch != 0 && owner != nil && pane.Window == head.Window {
			near = append(near, pane)
		} else if pane.Launch != 0 && owner != nil {
			far = append(far, pane)
		}
	}
	if len(near) == 0 {
		near = []tmux.Pane{head}
	}
	spec.Beside, spec.Session, spec.WindowName = cmp.Or(tmux.Splittable(near), tmux.Splittable(far)), head.Session, "↳ "+l.ID
	return spec
}

func (l *ledger) badge(ctx context.Context, server tmux.Server, pane string, m *store.Member) {
	word := Chip(m.Membership)
	switch {
	case m.Question != "":
		word += " · needs you"
	case m.Kind == helper:
		word = "↳"
	case m != l.head:
		word = "↳ " + word
	}
	_ = server.Badge(ctx, pane, word, l.Colour, m == l.head) // the pane may be closing
}

func (f Fleet) serverOf(launch store.Launch) tmux.Server {
	return tmux.Server{Env: f.options.Env, Socket: launch.Place.Socket}
}

// pane returns a launch's pane, wherever it was moved. A later server on that socket has the same ids for other panes.
func (f Fleet) pane(ctx context.Context, launch store.Launch) (tmux.Pane, error) {
	if launch.Place.Pane == "" {
		return tmux.Pane{}, tmux.ErrNoPane
	}
	pane, err := f.serverOf(launch).Pane(ctx, launch.Place.Pane)
	if err == nil && (pane.Server != launch.Place.Server || pane.PID != launch.PID) {
		err = tmux.ErrNoPane
	}
	return pane, err
}

func (f Fleet) paneOf(ctx context.Context, group string, id int64) (Opened, error) {
	l, err := f.snapshot(group)
	if err != nil {
		return Opened{}, err
	}
	m := l.member(id)
	opened := Opened{Group: group, Opened: core.Opened{Launch: m.Launch, Label: f.options.View.Line(m.Name)}}
	if m.Session.ID != "" {
		opened.Ref = core.RefOf(m.Session)
	}
	opened.Pane, err = f.pane(ctx, l.launches[m.Launch])
	return opened, err
}

// Inside reports whether this process runs in a pane's tmux server.
func (f Fleet) Inside(pane tmux.Pane) bool {
	return strings.HasPrefix(f.options.Env.Get("TMUX"), pane.Socket+",")
}

// Show takes the person to a pane. Outside its tmux server, it replaces the process with a client of that.
func (f Fleet) Show(ctx context.Context, pane tmux.Pane) error {
	server := tmux.Server{Env: f.options.Env, Socket: pane.Socket}
	inside := f.Inside(pane)
	if !inside {
		server.Env = server.Env.With(nil, []string{"TMUX", "TMUX_PANE"})
	}
	if err := server.Focus(ctx, pane); err != nil || inside {
		return err
	}
	return launch.Replace(server.Env, harness.Command{Argv: server.AttachArgv(pane), Dir: server.Env.Dir})
}

// closePane closes the panes of launches that still have one.
func (f Fleet) closePane(ctx context.Context, launches ...int64) {
	for _, id := range slices.DeleteFunc(launches, func(id int64) bool { return id == 0 }) {
		var launch *store.Launch
		if f.store.View(func(tx *store.Tx) (err error) { launch, err = tx.Launch(id); return err }) != nil || launch == nil {
			continue
		}
		if pane, err := f.pane(ctx, *launch); err == nil {
			_ = f.serverOf(*launch).Kill(ctx, pane.ID) // it may have closed since
		}
	}
}
