package core

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/proc"
	"skein/internal/session"
	"skein/internal/store"
)

// claim is evidence that a process took up a session at some time. /clear and /new leave
// older evidence behind, so the latest claim wins.
type claim struct {
	id string
	at time.Time
}

func (cl *claim) weigh(id string, at time.Time) {
	if id != "" && (cl.id == "" || at.After(cl.at)) {
		*cl = claim{id, at}
	}
}

// identifyAgents gives each agent the session that it holds now, or none if nothing proves one.
func (c *Core) identifyAgents(ctx context.Context, agents []Agent) error {
	if err := c.readLately(ctx, agents); err != nil {
		return err
	}
	claims := make([]claim, len(agents))
	var unsure []int
	for i := range agents {
		a := &agents[i]
		if a.Session.ID != "" { // the CLI's own record
			continue
		}
		var reported bool
		claims[i], reported = c.bestClaim(*a)
		a.Session.ID = claims[i].id
		if s := c.Find(a.Session); a.sessionless && s != nil && c.signsOf(ctx, s, a.screen) == 0 {
			a.Session.ID = ""
		} else if !reported && a.PID != 0 {
			unsure = append(unsure, i)
		}
	}
	found, takers := map[int]store.Key{}, map[store.Key]int{}
	for _, i := range unsure {
		if id := c.recognise(ctx, agents[i], claims[i], agents); id != "" {
			found[i] = store.Key{Harness: agents[i].Session.Harness, ID: id}
			takers[found[i]]++
		}
	}
	for i, key := range found {
		if takers[key] == 1 {
			agents[i].Session = key
		}
	}
	return nil
}

// readLately reads the transcripts that were written to since the first of the agents began.
func (c *Core) readLately(ctx context.Context, agents []Agent) error {
	if err := c.Catalog.Identify(ctx); err != nil {
		return err
	}
	var lately []*catalog.Session
	for _, s := range c.Catalog.Sessions() {
		if slices.ContainsFunc(agents, func(a Agent) bool {
			return a.Harness == s.Harness && (a.launch.Session.ID == s.ID || a.Session.ID == s.ID || a.PID != 0 && !s.LastActive.Before(a.began))
		}) {
			lately = append(lately, s)
		}
	}
	return c.Catalog.Complete(ctx, lately...)
}

// bestClaim also says whether the process reports a change of session, by a hook or a lock.
func (c *Core) bestClaim(a Agent) (best claim, reported bool) {
	prompted := func(id string) time.Time {
		if s := c.Catalog.Find(a.Harness, id); s != nil {
			return s.LastPrompt()
		}
		return c.unspoken(a.Harness, id).Started
	}
	if id := a.launch.Session.ID; id != "" {
		best.weigh(id, session.Later(a.heard.At, prompted(id)))
	}
	if s := c.sightingOf(a); s.Session.Harness == a.Session.Harness {
		best.weigh(s.Session.ID, prompted(s.Session.ID))
	}
	reported = a.heard.Session != ""
	for _, holder := range c.Catalog.Holders(a.Harness) {
		process := proc.Process{PID: holder.PID}
		// A daemon that the pane once started holds the sessions of other panes too, but not its terminal.
		if holder.Unsure || a.PID == 0 || !process.Below(a.PID) || !process.Foreground(a.Pane.PID) {
			continue
		}
		id := holder.ID
		if found := c.Catalog.WithPrefix(a.Harness, id); len(found) == 1 {
			id = found[0].ID
		} else if c.unspoken(a.Harness, id).Helper {
			continue
		}
		if holder.Locked.IsZero() && best.id != "" { // a command line says only how it began
			continue
		}
		best.weigh(id, session.Later(holder.Locked, prompted(id)))
		reported = reported || !holder.Locked.IsZero()
	}
	return best, reported
}

// unspoken returns the summary of a transcript that is no session of its own, or zero.
func (c *Core) unspoken(h harness.Harness, id string) session.Summary {
	for _, t := range c.Catalog.Transcripts {
		if t.Harness == h && (t.ID() == id || t.Summary().ID == id) {
			summary := t.Summary()
			summary.Helper = t.IsHelper()
			return summary
		}
	}
	return session.Summary{}
}

// recognise looks, among the sessions of an agent's folder, for the one that its screen shows.
// It returns "" unless that is a later one than the agent is known to have had.
func (c *Core) recognise(ctx context.Context, a Agent, known claim, agents []Agent) string {
	const considered = 8
	dir := catalog.Resolved(a.CWD)
	free := func(id string) bool {
		return !slices.ContainsFunc(agents, func(other Agent) bool {
			return other.PID != 0 && other.PID != a.PID && other.Harness == a.Harness && other.Session.ID == id
		})
	}
	candidates := c.Catalog.Select(func(s *catalog.Session) bool {
		return s.Harness == a.Harness && (s.CWD == dir || s.CWD == a.CWD) && (known.id == "" || s.LastPrompt().After(known.at)) && free(s.ID)
	})
	best, most := "", 0
	for _, s := range candidates[:min(len(candidates), considered)] {
		signs := c.signsOf(ctx, s, a.screen)
		if s.LastActive.Before(a.began) && signs < 2 { // one sign may be chance, or a list of recent sessions
			continue
		}
		if signs > most {
			best, most = s.ID, signs
		} else if signs == most {
			best = ""
		}
	}
	if best != "" {
		return best
	}
	return c.justCleared(a, known, agents)
}

// signsOf counts how many of a session's title, last prompt and last reply a pane shows.
func (c *Core) signsOf(ctx context.Context, s *catalog.Session, screen harness.Screen) (signs int) {
	const shortest, longest = 6, 24 // in letters; a sidebar may cut into anything longer
	shown, turn := letters(screen.Text()), c.lastTurn(ctx, s)
	if title := letters(s.Title); len(title) >= shortest && strings.Contains(string(letters(screen.Title)), string(title[:min(len(title), longest)])) {
		signs++
	}
	for _, said := range []string{turn.prompt, turn.reply} {
		if text := letters(said); len(text) >= shortest && strings.Contains(string(shown), string(text[max(0, len(text)-longest):])) {
			signs++
		}
	}
	return signs
}

// letters drops all that wrapping and the rendering of Markdown may change.
func letters(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// justCleared finds the empty transcript that some CLIs begin at start-up and at /clear. It
// is the agent's if no other process of that CLI runs in the folder.
func (c *Core) justCleared(a Agent, known claim, agents []Agent) string {
	dir := catalog.Resolved(a.CWD)
	for _, holder := range c.Catalog.Holders(a.Harness) {
		if process := (proc.Process{PID: holder.PID}); !process.Below(a.PID) && process.Env().Dir == dir {
			return ""
		}
	}
	if slices.ContainsFunc(agents, func(other Agent) bool {
		return other.PID != 0 && other.PID != a.PID && other.Harness == a.Harness && other.CWD == a.CWD
	}) {
		return ""
	}
	var latest claim
	for _, t := range c.Catalog.Transcripts {
		if t.Harness != a.Harness || !t.IsRead() || t.Spoken() || t.IsHelper() {
			continue
		}
		summary := t.Summary()
		if born := summary.Started; (summary.CWD == dir || t.Source.CWD == dir) &&
			born.After(a.began) && born.After(known.at) && (known.id == "" || known.at.After(a.began)) {
			latest.weigh(summary.ID, born)
		}
	}
	return latest.id
}
