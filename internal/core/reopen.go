package core

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"skein/internal/store"
	"skein/internal/tmux"
)

// Restored is what became of a Lost agent.
type Restored struct {
	Lost
	Opened Opened // zero if there is a Problem
}

// ErrOpenAlready is the Problem of an agent that came back while the person chose.
var ErrOpenAlready = errors.New("it is open already")

// Restore opens the chosen agents, each in the tmux session, window and place that it had. It sends no
// prompt and takes no focus. One that cannot be opened has a Problem, and does not stop the rest.
// The head of a group goes to regroup.
func (c *Core) Restore(ctx context.Context, chosen []Lost, regroup func(context.Context, store.Launch) (Opened, error), warn func(string)) ([]Restored, error) {
	lock := flock.New(filepath.Join(c.Env.DataDir(), "restore.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	fresh, err := c.reopen() // another restore may have run while the person chose
	if err != nil {
		return nil, err
	}
	defer fresh.Close()
	stillLost, err := fresh.Lost(ctx)
	if err != nil {
		return nil, err
	}
	var results []Restored
	windows := map[string]*window{} // by the lost one's server and id
	for _, one := range chosen {
		result := Restored{Lost: one}
		switch {
		case !slices.ContainsFunc(stillLost, func(l Lost) bool { return l.Launch.ID == one.Launch.ID && l.Launch.Session == one.Launch.Session }):
			result.Problem = ErrOpenAlready
		case one.Launch.Member != 0:
			result.Opened, result.Problem = regroup(ctx, one.Launch)
		case one.Problem == nil:
			result.Opened, result.Problem = fresh.bringBack(ctx, one, windows, warn)
		}
		results = append(results, result)
	}
	for _, w := range windows {
		if len(w.panes) < 2 {
			continue
		}
		if err := c.Tmux().Arrange(ctx, w.id, w.layout, w.panes); err != nil {
			warn("a window's panes are not laid out as they were: " + err.Error())
		}
	}
	return results, ctx.Err()
}

// window stands for one that was lost.
type window struct {
	id, layout string
	panes      map[string]string // from each lost pane to the one that stands for it
}

// reopen takes a new look, for an action that must not rest on this one.
func (c *Core) reopen() (*Core, error) {
	options := c.Options
	options.WillSearch, options.Progress = false, nil
	return Open(options)
}

func (c *Core) bringBack(ctx context.Context, lost Lost, windows map[string]*window, warn func(string)) (Opened, error) {
	plan, err := c.planRestore(ctx, lost)
	if err != nil {
		return Opened{}, err
	}
	place := lost.Launch.Place
	w := windows[place.Server+place.Window]
	spec := tmux.Spec{Session: place.Session, WindowName: place.WindowName}
	if c.View.NoContent {
		spec.WindowName = ""
	}
	if w != nil {
		if spec.Beside, err = c.Tmux().Roomiest(ctx, w.id); err != nil {
			return Opened{}, err
		}
		spec.Squeeze = true
	}
	opened, err := c.OpenPane(ctx, plan, spec, warn)
	if err != nil {
		return Opened{}, err
	}
	if len(lost.Launch.LeftOut) > 0 {
		warn(LeftOut(lost.Name, lost.Launch))
	}
	if w == nil && place.Window != "" {
		windows[place.Server+place.Window] = &window{opened.Pane.Window, place.Layout, map[string]string{place.Pane: opened.Pane.ID}}
	} else if w != nil && w.id == opened.Pane.Window {
		w.panes[place.Pane] = opened.Pane.ID
	}
	if old := lost.Launch.Session; old.ID != "" && old.ID != plan.ID { // its name has gone to the session that replaces it
		_ = c.update(func(tx *store.Tx) error { return tx.SetName(old, store.Name{}) }) // Forget fails too, and says why
	}
	if err := c.Forget(lost); err != nil {
		warn(err.Error())
	}
	return opened, nil
}

// LeftOut says which flags of its last launch an agent has come back without.
func LeftOut(name string, last store.Launch) string {
	return name + " is back without " + strings.Join(last.LeftOut, " ") + ", which skein does not store; args in config.toml apply to every launch"
}

// modelIs reports whether a model that a transcript records is the one that a flag named, by alias or with its provider.
func modelIs(recorded, named string) bool {
	return strings.Contains(recorded, named) || strings.HasSuffix(named, "/"+recorded)
}

// RestoredJSON is a lost agent as programs see it.
type RestoredJSON struct {
	Name      string   `json:"name"`
	Harness   string   `json:"harness"`
	SessionID *string  `json:"session_id"`
	CWD       string   `json:"cwd"`
	Window    *string  `json:"window"`
	ByHand    bool     `json:"by_hand"`
	LeftOut   []string `json:"flags_left_out"`
	Pane      *string  `json:"pane"`
	Problem   *string  `json:"problem"`
}

// RestoredJSON describes a lost agent and what became of it.
func (v View) RestoredJSON(r Restored) RestoredJSON {
	l := r.Launch
	described := RestoredJSON{
		Name: r.Name, Harness: l.Session.Harness, SessionID: OrNull(l.Session.ID), CWD: v.Folder(l.Dir), Window: OrNull(v.Window(l.Place)),
		ByHand: l.ID == 0, LeftOut: append([]string{}, l.LeftOut...), Pane: OrNull(r.Opened.Pane.ID),
	}
	if _, id, _ := strings.Cut(r.Opened.Ref, ":"); described.Pane != nil {
		described.SessionID = OrNull(id)
	}
	if r.Problem != nil {
		described.Problem = new(r.Problem.Error())
	}
	return described
}

// Window names a tmux session and window. A window is often named after a session, and so after a prompt.
func (v View) Window(place store.Place) string {
	return strings.TrimSuffix(v.Label(place.Session)+":"+v.Line(place.WindowName), ":")
}
