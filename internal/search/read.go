package search

import (
	"slices"
	"strings"
	"sync"

	"skein/internal/harness"
	"skein/internal/index"
	"skein/internal/session"
)

// reader looks for a query's terms in real text. It belongs to one goroutine at a time.
type reader struct {
	*searcher
	folded         []byte
	found          [][]span
	promise, bound []int
}

var readers = sync.Pool{New: func() any { return &reader{} }}

// readLabels looks in what a session is called, and in its notes.
func (r *reader) readLabels(c *candidate) {
	if !r.looksIn(index.Prompt) {
		return
	}
	s := c.session
	label := func(kind, text string, inherited bool) {
		if text != "" {
			r.consider(c, text, Match{Kind: kind, Inherited: inherited, class: index.Prompt})
		}
	}
	// A fork is called after its parent, unless a person named it.
	hasParent := s.Parent != nil && !s.Parent.Archived
	label("name", s.Name, hasParent && s.NameMinted)
	label("title", s.Title, hasParent && (s.NameMinted && s.Title == s.Name || strings.HasPrefix(s.Title, s.Parent.Label())))
	for _, note := range s.Notes {
		label("note", note.Text, false)
	}
}

// read looks in one range. One that cannot be read, because its file has just gone, holds nothing.
func (r *reader) read(c *candidate, p *place) {
	p.read = true
	if r.sift(c, p); p.verdict == barren {
		return
	}
	t, request := p.transcript, harness.Request{Detail: harness.Text, From: p.From, Before: p.Before}
	if p.Class != index.Tool {
		request.Detail = harness.Speech
	}
	forked, detail := inheritedBefore(t), sync.OnceValue(func() *session.Detail { d := t.Detail(); return &d })
	visit := func(record *session.Record) bool {
		for i := range record.Blocks {
			block := &record.Blocks[i]
			stored, searched := index.ClassOf(block.Kind)
			class := classIn(t, stored)
			if !searched || block.Text == "" || p.doc >= 0 && stored != p.Class || !r.looksIn(class) {
				continue
			}
			match := Match{
				Entry: record.ID, Kind: block.Kind.String(), Time: record.Time, echo: block.Echo, Subagent: t.IsHelper() || record.Agent != "",
				Inherited: forked != 0 && record.Time.UnixMilli() < forked, Abandoned: detail().IsAbandoned(record.Cursor.At), class: class,
			}
			if class != stored {
				match.Kind = session.Message.String()
			}
			r.consider(c, block.Text, match)
		}
		return r.mayImprove(c, p)
	}
	_, _ = t.ReadWhile(r.ctx, request, visit)
}

// mayImprove reports whether the rest of a range could change a candidate's rank or snippets.
func (r *reader) mayImprove(c *candidate, p *place) bool {
	for i, promised := range p.promise[:len(r.terms)] {
		if promised > 0 && (c.best == nil || c.best[i].weight < promised || c.best[i].echo) {
			return !c.excluded
		}
	}
	return !c.excluded && (r.mayExclude(p) || r.mayBeCloser(c, p))
}

func (r *reader) mayExclude(p *place) bool {
	return slices.ContainsFunc(p.promise[len(r.terms):], func(weight int) bool { return weight > 0 })
}

func (r *reader) mayBeCloser(c *candidate, p *place) bool {
	return len(r.terms) > 1 && p.terms == len(r.terms) && c.closeness < closest
}

// consider matches one block of text, and keeps it for each term that it improves on.
func (r *reader) consider(c *candidate, text string, match Match) {
	var p passage
	r.folded, p.text = index.Searchable(r.folded[:0], text)
	p.folded = r.folded
	r.found = slices.Grow(r.found[:0], len(r.terms)+1)[:len(r.terms)+1]
	for _, t := range r.excluded {
		if r.found[len(r.terms)], _ = t.find(r.found[len(r.terms)][:0], p); len(r.found[len(r.terms)]) > 0 {
			c.excluded = true
		}
	}
	found, all, least := r.found[:len(r.terms)], true, 0
	for i, t := range r.terms {
		var whole bool
		if found[i], whole = t.find(found[i][:0], p); len(found[i]) == 0 {
			all = false
			continue
		}
		if c.best == nil {
			c.best = make([]Match, len(r.terms))
		}
		match.weight = match.weigh(whole)
		if least == 0 || match.weight < least {
			least = match.weight
		}
		if best := &c.best[i]; match.weight > best.weight || match.weight == best.weight && best.echo && !match.echo {
			*best = r.excerpt(match, text, p, t, found[i][0])
		}
	}
	if all && len(r.terms) > 1 {
		match.weight, c.shared = least, true
		if near, at := closeness(found); near > c.closeness || near == c.closeness && least > c.together.weight {
			c.closeness, c.together = near, new(r.excerpt(match, text, p, r.terms[0], at))
		}
	}
}
