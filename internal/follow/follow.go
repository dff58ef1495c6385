// Package follow watches the stores, and publishes a new look at them after each change.
package follow

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"skein/internal/catalog"
	"skein/internal/config"
	"skein/internal/core"
	"skein/internal/proc"
	"skein/internal/watch"
)

const (
	// Without an event, the stores are still looked at this often: not all can be watched, and ages move on.
	lookEvery      = time.Minute
	checkLiveEvery = 2 * time.Second // a process that ends writes no file
	indexShowEvery = time.Second
	firstRest      = 60 * time.Millisecond
	leastRest      = 150 * time.Millisecond
)

// Follower keeps a front end's view of the stores current.
type Follower struct {
	Options core.Options
	// Publish hears of each Look, or of why there is none.
	Publish func(core.Look, error)
	// Again asks for a Look although no file may have changed.
	Again <-chan struct{}
}

// Run publishes the newest sessions at once, then all of them, then the word
// index as it grows, and from then on a Look after each change, until ctx ends.
func (f Follower) Run(ctx context.Context) {
	last := f.glance(ctx)
	watcher := watch.New()
	defer watcher.Close()
	if last != nil {
		watcher.Set(folders(last))
	}
	for ctx.Err() == nil {
		started := time.Now()
		last = cmp.Or(f.look(ctx), last)
		// Resting in proportion bounds the share of a core that a busy agent can cost.
		rest := time.After(min(max(leastRest, 8*time.Since(started)), 2*time.Second))
		if last == nil || !watcher.Set(folders(last)) { // a file may have come before its folder's watch
			f.await(ctx, watcher, last)
		}
		select {
		case <-rest:
		case <-f.Again:
		case <-ctx.Done():
		}
	}
}

// glance publishes what can be shown soonest.
func (f Follower) glance(ctx context.Context) *core.Core {
	quiet := f.Options
	quiet.Progress = nil
	c, err := core.Open(quiet)
	if err == nil {
		_, err = c.List(ctx, core.Filter{}, core.FirstScreens)
	}
	if err != nil {
		return nil // look reports it
	}
	unread := slices.ContainsFunc(c.Catalog.Transcripts, func(t *catalog.Transcript) bool { return !t.IsRead() && t.Err == nil })
	f.publish(c, true, nil)
	select { // the first frame needs the cores more
	case <-time.After(firstRest):
	case <-ctx.Done():
	}
	_ = c.Catalog.Save() // it spares the next look the same reading
	runtime.GC()         // the first collection is put off for a quick start, and the next look would pile onto its garbage
	core.Look{Core: c}.LoadIndex()
	if !unread {
		return c
	}
	if c, err = core.Open(f.Options); err != nil {
		return nil
	}
	err = c.Catalog.ReadAll(ctx)
	if c.Close(); err == nil {
		f.publish(c, true, nil)
	}
	return c
}

// look brings everything up to date and publishes it. While that takes long, it publishes what is indexed so far.
func (f Follower) look(ctx context.Context) *core.Core {
	c, err := core.Open(f.Options)
	if err != nil {
		f.Publish(core.Look{}, err)
		return nil
	}
	var warnings []string
	done := make(chan struct{})
	go func() {
		defer close(done)
		warnings, err = c.UpdateIndex(ctx)
		c.Close()
	}()
	for {
		select {
		case <-done:
			if err == nil {
				f.publish(c, false, warnings)
			}
			return c
		case <-time.After(indexShowEvery):
			if meanwhile, err := core.Open(f.Options); err == nil && !f.Options.NoCache && meanwhile.Catalog.Identify(ctx) == nil {
				f.publish(meanwhile, true, nil)
			}
		}
	}
}

func (f Follower) publish(c *core.Core, partial bool, warnings []string) {
	c.Catalog.Sessions() // put together now, so that readers need not
	if warnings = append(c.Warnings(), warnings...); c.KeepProblem != nil {
		warnings = append(warnings, "a session could not be kept: "+c.KeepProblem.Error())
	}
	f.Publish(core.Look{Core: c, Partial: partial, Notices: warnings}, nil)
}

func (f Follower) await(ctx context.Context, watcher *watch.Watcher, last *core.Core) {
	var holders []proc.Process
	var check <-chan time.Time
	if last != nil {
		holders = holdersOf(last)
	}
	if len(holders) > 0 {
		check = time.Tick(checkLiveEvery)
	}
	for due := time.After(lookEvery); ; {
		select {
		case <-check:
			if !slices.ContainsFunc(holders, func(p proc.Process) bool { return p.Identity() == "" }) {
				continue
			}
		case <-watcher.Changed:
		case <-f.Again:
		case <-due:
		case <-ctx.Done():
		}
		return
	}
}

// holdersOf returns the processes whose end would change a session's state.
func holdersOf(c *core.Core) (holders []proc.Process) {
	var pids []int
	for _, s := range c.Catalog.Sessions() {
		if s.PID != 0 {
			pids = append(pids, s.PID)
		}
	}
	for _, store := range c.Catalog.Stores {
		for _, holder := range c.Catalog.Holders(store.Harness) {
			pids = append(pids, holder.PID)
		}
	}
	for _, pid := range pids {
		if pid != 0 {
			holders = append(holders, proc.Process{PID: pid})
		}
	}
	return holders
}

// folders lists where changes show, the likeliest first.
func folders(c *core.Core) []string {
	const recent = 24
	top := []string{c.Env.DataDir(), filepath.Dir(config.Path(c.Env))}
	var listed []string
	for _, store := range c.Catalog.Stores {
		first := min(2, len(store.Folders)) // a harness lists the top of its store first
		top, listed = append(top, store.Folders[:first]...), append(listed, store.Folders[first:]...)
	}
	var own []string
	for _, s := range c.Catalog.Select(func(*catalog.Session) bool { return true }) {
		own = append(own, filepath.Dir(s.Source.Path))
	}
	first := min(recent, len(own))
	return slices.Concat(top, own[:first], listed, own[first:])
}
