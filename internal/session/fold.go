package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"skein/internal/wire"
)

const (
	// MaxKeptText bounds, in bytes, each prompt and title that a fold keeps.
	MaxKeptText   = 4096
	recentPrompts = 5
)

// Fold reduces a stream of records to a tree and a summary. It can be stored and
// continued: stopping at any record and going on gives the same result as one pass.
type Fold struct {
	Tree Tree
	// Mask removes secrets from every piece of text before it is cut and kept.
	Mask func(string) string

	sum      Summary
	name     string
	subject  string // what came before the first reply, when no prompt did
	titles   []conditionalTitle
	earliest time.Time
	firstOwn time.Time // of the first entry that was not inherited
	prompted bool
	first    Cursor
	window   int64
	total    Tokens
	spent    spending
	edits    []edit
}

type conditionalTitle struct{ text, entry string }

type edit struct {
	call uint64
	path string
}

func hash(text string) uint64 { return xxhash.Sum64String(text) }

// Reset empties the fold, and keeps its memory for another transcript.
func (f *Fold) Reset() {
	*f = Fold{Mask: f.Mask, Tree: f.Tree.emptied(), spent: f.spent.emptied(), edits: f.edits[:0]}
}

// Spoken reports whether the records so far hold a conversation.
func (f *Fold) Spoken() bool { return f.sum.Spoken }

// Folder returns the session's folder as recorded. It is the one text that a fold does not mask.
func (f *Fold) Folder() string { return f.sum.CWD }

// Add folds in the next record.
func (f *Fold) Add(r *Record) {
	added := f.Tree.Apply(r)
	if r.Facts != (Facts{}) {
		f.noteTotals(r)
		f.learn(&r.Facts, r.Time)
	}
	if r.Op == RevisePrompt {
		if last := f.Tree.lastPrompt(); last >= 0 && f.Tree.Nodes[last].Cursor == f.first {
			f.sum.FirstPrompt, _ = f.keep(r.Blocks[0].Text) // reading it again at f.first would give less
		}
	}
	if !r.Op.AddsEntry() || r.Op == Restate && !added {
		return
	}
	if r.Usage != (Usage{}) {
		f.spent.note(Requested, &r.Entry, cmp.Or(r.Model, f.sum.Model))
	}
	active := false
	for i := range r.Blocks {
		b := &r.Blocks[i]
		active = active || b.Kind.IsConversation() && !b.Echo
		f.noteEdits(b)
		if r.Op != Aside {
			f.noteSpeech(r, b)
		}
	}
	if active && !r.Time.IsZero() {
		f.spent.work(&r.Entry)
		f.sum.LastActive = Later(f.sum.LastActive, Later(r.Time, r.End))
		f.earliest = earlier(f.earliest, r.Time)
		if f.firstOwn.IsZero() && !r.Facts.Inherited {
			f.firstOwn = r.Time
		}
	}
}

func (f *Fold) noteSpeech(r *Record, b *Block) {
	switch {
	case b.Kind == Prompt && !b.Echo:
		f.sum.LastHuman = Later(f.sum.LastHuman, r.Time)
		f.spent.note(Asked, &r.Entry, f.sum.Model)
		if !f.prompted || f.sum.FirstPrompt == "" {
			f.sum.FirstPrompt, f.sum.PromptCut = f.keep(r.Text(Prompt))
			f.first = r.Cursor
		}
		if !f.prompted && r.Facts.Copyable {
			f.sum.Origin = hash(r.ID)
		}
		if !f.sum.Spoken && r.Facts.Subject == "" {
			f.subject = ""
		}
		f.prompted, f.sum.Spoken = true, true
	case b.Kind == Reply || b.Kind == ToolCall:
		f.sum.Spoken = true
	case !f.sum.Spoken && (b.Kind == Command || b.Kind == Message || b.Kind == Prompt):
		f.subject, _ = f.keep(b.Text)
	}
}

func (f *Fold) noteEdits(b *Block) {
	if b.Failed && b.Call != "" {
		call := hash(b.Call)
		// A result follows its call closely, so only the latest edits can be meant.
		recent := max(0, len(f.edits)-256)
		kept := slices.DeleteFunc(f.edits[recent:], func(e edit) bool { return e.call == call })
		f.edits = f.edits[:recent+len(kept)]
		return
	}
	for _, path := range b.Files {
		f.edits = append(f.edits, edit{hash(b.Call), strings.Clone(f.Mask(path))})
	}
}

func (f *Fold) learn(facts *Facts, at time.Time) {
	s := &f.sum
	if s.CWD == "" {
		update(&s.CWD, facts.StartCWD)
	}
	update(&s.ID, facts.ID)
	update(&s.CWD, facts.CWD)
	update(&s.CWDHash, facts.CWDHash)
	if facts.MaybeCWD != "" && FolderHash(facts.MaybeCWD) == s.CWDHash {
		update(&s.CWD, facts.MaybeCWD)
	}
	update(&s.Model, facts.Model)
	update(&s.Mode, facts.Mode)
	update(&s.ParentID, facts.Parent)
	update(&s.Owner, facts.Owner)
	update(&s.Unknown, facts.Unknown)
	if facts.Branch != s.Branch {
		update(&s.Branch, f.Mask(facts.Branch))
	}
	s.Helper, s.Archived = s.Helper || facts.Helper, s.Archived || facts.Archived
	f.window, f.total = cmp.Or(facts.Window, f.window), cmp.Or(facts.Total, f.total)
	if s.Started.IsZero() {
		s.Started = facts.Started
	}
	if facts.Inherited && !at.IsZero() {
		s.ForkedAt, f.firstOwn = Later(s.ForkedAt, at.Add(time.Millisecond)), time.Time{}
	}
	if facts.Name != "" || facts.ResetName {
		f.name, _ = f.keep(facts.Name)
	}
	if facts.Subject != "" && !s.Spoken {
		f.subject, _ = f.keep(facts.Subject)
	}
	if facts.TitleEntry != "" {
		title, _ := f.keep(facts.Title)
		f.titles = append(f.titles, conditionalTitle{title, strings.Clone(facts.TitleEntry)})
	} else if facts.Title != "" {
		s.Title, _ = f.keep(facts.Title)
	}
}

func update(kept *string, value string) {
	if value != "" && value != *kept {
		*kept = strings.Clone(value)
	}
}

func (f *Fold) keep(text string) (kept string, cut bool) {
	text = f.Mask(strings.TrimSpace(text))
	if len(text) > MaxKeptText {
		return strings.ToValidUTF8(text[:MaxKeptText], "") + "…", true
	}
	return strings.Clone(text), false
}

// Result returns what the records so far add up to.
func (f *Fold) Result() (Summary, Detail) {
	s := f.sum
	s.Title = cmp.Or(f.name, s.Title, f.ownTitle(), f.subject)
	if s.ParentID != "" && !s.Started.IsZero() {
		s.ForkedAt = Later(s.ForkedAt, s.Started)
		s.LastActive = Later(s.LastActive, s.Started)
	}
	if s.Started.IsZero() {
		if s.Started = f.earliest; s.ParentID != "" && !f.firstOwn.IsZero() {
			s.Started = f.firstOwn
		}
	}
	if s.LastActive.IsZero() {
		s.LastActive = s.Started
	}
	if s.Tokens = f.spent.sum(Requested); f.total.Total() > s.Tokens.Total() {
		s.Tokens = f.total
	}
	d := Detail{First: f.first, Window: f.window}
	seen := make(map[string]bool, len(f.edits))
	for _, e := range f.edits {
		if !seen[e.path] {
			seen[e.path], d.Files = true, append(d.Files, e.path)
		}
	}
	s.Prompts = f.describeBranch(&d)
	return s, d
}

// ownTitle returns the last title that describes this session and not another.
func (f *Fold) ownTitle() string {
	for _, title := range slices.Backward(f.titles) {
		if _, here := f.Tree.Index(title.entry); here {
			return title.text
		}
	}
	return ""
}

func (f *Fold) describeBranch(d *Detail) (prompts int) {
	inSpan := false
	for i, active := range f.Tree.Active() {
		switch node := &f.Tree.Nodes[i]; {
		case node.Kinds == 0:
		case !active && inSpan && node.Cursor.At >= d.Abandoned[len(d.Abandoned)-1].To:
			d.Abandoned[len(d.Abandoned)-1].To = node.Cursor.At
		case !active:
			inSpan, d.Abandoned = true, append(d.Abandoned, Span{node.Cursor.At, node.Cursor.At})
		case node.Kinds.Has(Prompt) && !node.Aside:
			inSpan, d.Recent = false, append(d.Recent, node.Cursor)
			if f.sum.Origin != 0 {
				d.Trail = append(d.Trail, uint32(hash(node.ID)))
			}
		default:
			inSpan = false
		}
	}
	prompts = len(d.Recent)
	d.Recent = d.Recent[max(0, prompts-recentPrompts):]
	return prompts
}

// Code is the layout of a fold in the cache.
func (f *Fold) Code(c *wire.Codec) {
	f.Tree.code(c)
	f.sum.Code(c)
	c.String(&f.name)
	c.String(&f.subject)
	wire.Slice(c, &f.titles, func(t *conditionalTitle, c *wire.Codec) { c.String(&t.text); c.String(&t.entry) })
	c.Time(&f.earliest)
	c.Time(&f.firstOwn)
	c.Bool(&f.prompted)
	f.first.Code(c)
	wire.Int(c, &f.window)
	f.total.Code(c)
	f.spent.code(c)
	wire.Slice(c, &f.edits, func(e *edit, c *wire.Codec) { c.Hash(&e.call); c.String(&e.path) })
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || b.Before(a) {
		return b
	}
	return a
}
