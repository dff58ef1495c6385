// Package core holds skein's rules. The command line, the browser and the MCP
// server all call it, and add only presentation.
package core

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"skein/internal/catalog"
	"skein/internal/config"
	"skein/internal/harness/all"
	"skein/internal/index"
	"skein/internal/keep"
	"skein/internal/osenv"
	"skein/internal/store"
)

// Options are the choices that hold for a whole command.
type Options struct {
	Env        osenv.Env
	NoCache    bool
	Once       bool // the process will not open Core over and over, as a browser or a server does
	WillSearch bool // load the word index while the stores are walked
	View       View
	HostChoice HostChoice
	// Progress, if set, hears from many goroutines how far a long task has come.
	Progress func(task string, done, total int)
}

// Core is one fresh look at the user's sessions. To see later changes, open another.
type Core struct {
	Options
	Config  config.Config
	Catalog *catalog.Catalog
	Now     time.Time
	// Store is the user's database. Changes to it show in the next Core.
	Store store.Store
	// KeepProblem says, after Close, why the kept sessions could not be brought up to date.
	KeepProblem error

	vault        *atomic.Pointer[keep.Vault]
	vaultProblem error
	dropped      *atomic.Bool        // this look at the stores still has sessions that the vault gave up
	openIndex    func() *index.Index // nil without a cache
	stored       func() (*store.Snapshot, error)
	located      bool // it has looked at the panes
}

// Open reads the settings and walks the stores.
func Open(options Options) (*Core, error) {
	if options.Env.Home() == "" {
		return nil, fmt.Errorf("HOME is not set, so there is nowhere to look for sessions")
	}
	settings, err := config.Load(options.Env)
	if err != nil {
		return nil, err
	}
	c := &Core{Options: options, Config: settings, Now: time.Now(), Store: store.In(options.Env.DataDir())}
	c.vault, c.dropped = new(atomic.Pointer[keep.Vault]), new(atomic.Bool) // shared with any copy
	c.openIndex = sync.OnceValue(c.loadIndex)
	if options.WillSearch {
		go c.openIndex()
	}
	c.stored = sync.OnceValues(c.Store.Read)
	go c.stored() //nolint:errcheck // StoreProblem reports it; this overlaps the read with the walk
	vault, err := keep.Open(options.Env.DataDir())
	c.vault.Store(vault)
	c.vaultProblem = err
	c.Catalog = catalog.Open(catalog.Options{
		Harnesses: all.Harnesses(), Env: options.Env, ExtraRoots: settings.Roots, CacheDir: c.CacheDir(), Once: options.Once,
		Progress: c.progress("Reading sessions"), Amend: c.amend, Reports: c.reportsItsSession, Rescue: vault.Rescue,
	})
	c.bindChildren()
	return c, nil
}

// CacheDir returns the cache's folder, or "" if it is not to be used.
func (c *Core) CacheDir() string {
	if c.NoCache {
		return ""
	}
	return c.Env.CacheDir()
}

func (c *Core) progress(task string) func(done, total int) {
	return func(done, total int) {
		if c.Progress != nil {
			c.Progress(task, done, total)
		}
	}
}

// Close stores what was learned, for the next command.
func (c *Core) Close() {
	c.noteWritten()
	c.noteRunning()
	c.KeepProblem = c.tendKept()
	if c.Catalog.Shrunk && !c.NoCache { // a deleted session's words must not wait for the next search to leave
		c.openIndex().Prune(context.Background(), c.Catalog)
		c.pruneUsage()
	}
	_ = c.Catalog.Save() // a cache that cannot be written costs only speed, and doctor reports it
}

// Warnings lists what makes an answer less than whole.
func (c *Core) Warnings() []string {
	var warnings []string
	if err := c.StoreProblem(); err != nil {
		warnings = append(warnings, fmt.Sprintf("names, notes and lineage are unknown: %v", err))
	}
	if c.vaultProblem != nil {
		warnings = append(warnings, fmt.Sprintf("kept sessions are missing: %v", c.vaultProblem))
	}
	for _, store := range c.Catalog.Stores {
		if len(store.Problems) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s sessions are missing: %v%s", store.Harness.Info().Title, store.Problems[0], andMore(len(store.Problems))))
		}
		if len(store.Strays) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s is not listed: %s%s", c.Env.Tilde(slices.Min(store.Strays)), StrayReason, andMore(len(store.Strays))))
		}
	}
	var unreadable []error
	var unknown []*catalog.Transcript
	for _, t := range c.Catalog.Transcripts {
		if t.Err != nil && t.Unreadable() != nil {
			unreadable = append(unreadable, t.Err)
		} else if t.HasUnknownFormat() {
			unknown = append(unknown, t)
		}
	}
	if len(unreadable) > 0 {
		warnings = append(warnings, fmt.Sprintf("a transcript is missing: %v%s", unreadable[0], andMore(len(unreadable))))
	}
	if len(unknown) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has a format that skein does not know: %s%s",
			c.Env.Tilde(unknown[0].Source.Path), unknown[0].Summary().Unknown, andMore(len(unknown))))
	}
	return warnings
}

// StrayReason says why a file in a store is in no answer.
const StrayReason = "it looks like a transcript, in a layout that skein does not know"

func andMore(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (and %d more; see skein doctor)", count-1)
}

// HostChoice is the other machines that a person asked for.
type HostChoice struct {
	Names []string
	All   bool // those in config too
}

// IsSet reports whether any were asked for. Otherwise skein makes no connection.
func (choice HostChoice) IsSet() bool { return choice.All || len(choice.Names) > 0 }
