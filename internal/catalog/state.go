package catalog

import (
	"path/filepath"
	"slices"

	"skein/internal/harness"
	"skein/internal/proc"
	"skein/internal/session"
)

// State says whether a process has a session open.
type State string

// The states of a session.
const (
	Running   State = "running"   // a live process provably holds it
	Resumable State = "resumable" // no process can
	Unknown   State = "unknown"   // a live process of its CLI might
)

// States lists every state.
func States() []State { return []State{Running, Resumable, Unknown} }

func probe(h harness.Harness, stores []*Store, system *proc.Table) []harness.Holder {
	p := harness.Probe{System: system}
	for _, store := range stores {
		p.Roots, p.Locks = append(p.Roots, store.Root), append(p.Locks, store.Locks...)
	}
	processes, err := system.Running(h.Info().Program)
	p.Processes = slices.DeleteFunc(processes, func(process proc.Process) bool { return usesOtherStores(h, process, p.Roots) })
	holders := h.Live(p)
	if err != nil { // without a process table, any session might be open
		holders = append(holders, harness.Holder{Unsure: true})
	}
	return holders
}

func usesOtherStores(h harness.Harness, process proc.Process, roots []string) bool {
	env := process.Env()
	if env.Home() == "" {
		return process.Foreign()
	}
	return !slices.ContainsFunc(h.Roots(env), func(theirs string) bool {
		return slices.ContainsFunc(roots, func(ours string) bool { return Resolved(ours) == Resolved(theirs) })
	})
}

// Resolved returns a path without symbolic links, or as it is if it does not exist.
func Resolved(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Holders returns the evidence about a harness's live processes.
func (c *Catalog) Holders(h harness.Harness) []harness.Holder { return c.holders[h.Info().Name] }

func (c *Catalog) markStates() {
	for _, s := range c.byID {
		s.State = Resumable
	}
	for _, h := range c.options.Harnesses {
		for _, holder := range c.Holders(h) {
			if holder.Unsure && holder.ID == "" && c.options.Reports != nil && c.options.Reports(h, holder.PID) {
				continue
			}
			found := c.WithPrefix(h, holder.ID)
			if s := c.Find(h, holder.ID); s != nil {
				found = []*Session{s}
			}
			near := nearness(holder.Near, holder.Since.IsZero())
			for _, s := range found {
				if !holder.Unsure && len(found) == 1 {
					s.State, s.PID = Running, holder.PID
				} else if s.State != Running && (near(s.CWD) || !holder.Since.IsZero() && s.Source.Modified.After(holder.Since)) {
					s.State = Unknown
				}
			}
		}
	}
}

// nearness returns a test for dir and, if nested, the folders above and below it. It asks the disk once for each.
func nearness(dir string, nested bool) func(string) bool {
	answers := map[string]bool{"": true}
	return func(folder string) bool {
		near, known := answers[folder]
		if !known && dir != "" {
			resolved := Resolved(folder)
			near = resolved == dir || nested && (session.Within(resolved, dir) || session.Within(dir, resolved))
			answers[folder] = near
		}
		return near || dir == ""
	}
}
