package core

import (
	"cmp"
	"context"
	"strings"

	"skein/internal/safetext"
	"skein/internal/store"
	"skein/internal/tmux"
)

// paneLabel returns what a session's pane is called, and the text of its border. A new session's
// name and origin are given; those of another are looked up. A private pane shows nothing from a prompt.
func (c *Core) paneLabel(key store.Key, name string, origin store.Origin, private bool) (_, label string) {
	const longest = 48
	view := View{NoContent: private} // a border outlasts the command, so it is always masked
	name = fitName(cmp.Or(view.Line(name), c.calledIn(view, key)), longest)
	parent := origin.Parent
	if s := c.Find(key); parent.ID == "" && s != nil && s.Parent != nil {
		parent = KeyOf(s.Parent)
	} else if record := c.Stored().Session(key); parent.ID == "" && record != nil {
		parent = record.Origin.Parent
	}
	if parent.ID == "" {
		return name, name
	}
	return name, name + " ↰ " + fitName(c.calledIn(view, parent), longest)
}

// calledIn returns a session's name, else its title, else its harness and id.
func (c *Core) calledIn(view View, key store.Key) string {
	if record := c.Stored().Session(key); record != nil && view.Line(record.Name.Text) != "" {
		return view.Line(record.Name.Text)
	}
	if s := c.Find(key); s != nil {
		return view.Title(s)
	}
	program, id, _ := strings.Cut(RefOf(key), ":")
	return safetext.Line(program + " " + idStart(id))
}

// relabelPanes brings the borders of skein's panes in line with their sessions' names.
func (c *Core) relabelPanes(ctx context.Context) {
	for _, l := range c.Stored().Launches {
		if l.Place.Pane != "" && isAlive(l) {
			c.relabelPane(ctx, l)
		}
	}
}

func (c *Core) relabelPane(ctx context.Context, l store.Launch) {
	pane, err := tmux.Server{Env: c.Env, Socket: l.Place.Socket}.Pane(ctx, l.Place.Pane)
	if err == nil && pane.Server == l.Place.Server && c.Catalog.Identify(ctx) == nil {
		if placeOf(pane) != l.Place {
			_ = c.Store.Update(func(tx *store.Tx) error { return tx.MoveLaunch(l.ID, placeOf(pane)) }) // the next look tries again
		}
		c.relabel(ctx, l, pane, pane.Private || c.View.NoContent)
	}
}

func (c *Core) relabel(ctx context.Context, l store.Launch, pane tmux.Pane, private bool) {
	if l.Session.ID != "" { // they have gone to the session
		l.Name, l.Origin = store.Name{}, store.Origin{}
	}
	name, label := c.paneLabel(l.Session, l.Name.Text, l.Origin, private)
	if label == pane.Label {
		return
	}
	// The pane may be closing, and the next look at it records its place too.
	if now, err := (tmux.Server{Env: c.Env, Socket: pane.Socket}).Relabel(ctx, pane, name, label); err == nil && placeOf(now) != placeOf(pane) {
		_ = c.Store.Update(func(tx *store.Tx) error { return tx.MoveLaunch(int64(pane.Launch), placeOf(now)) })
	}
}
