package catalog

import (
	"cmp"
	"runtime"
	"time"

	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/wire"
)

// row is what the cache holds of a transcript. Every command looks at every row, and shows few. So a row has only
// what putting sessions together needs, and the rest stays encoded, and unchecked, until it is asked for.
type row struct {
	key, stamp uint64
	size       int64
	root       string
	bases      string // see harness.Borrower
	basis      uint64

	id, title, cwd string
	elder          string // the id of a subagent's owner, or of a fork's parent
	started        int64  // in milliseconds
	lastHuman      int64
	lastActive     int64
	origin         uint64
	traits         traits
	depth          depth

	recent bool // it is not in the large file
	grew   bool // since the last look
	body
}

// traits are the facts of a summary that are true or false.
type traits uint8

const (
	spoken traits = 1 << iota
	helper
	archived
	unknownFormat
	hashedFolder
	skipped
)

func (r *row) is(trait traits) bool { return r.traits&trait != 0 }

// body is a first prompt, the rest of the summary, and the detail and skips, each with its own checksum.
type body struct {
	summaryAt, detailAt uint32
	data                []byte
}

// code is the layout of a row whose body is at a place in bodies.
func (r *row) code(w *wire.Codec, bodies []byte, at uint64) {
	w.Hash(&r.key)
	w.Hash(&r.stamp)
	wire.Int(w, &r.size)
	w.Repeated(&r.root)
	if w.String(&r.bases); r.bases != "" {
		w.Hash(&r.basis)
	}
	w.String(&r.id)
	w.String(&r.title)
	w.Repeated(&r.cwd)
	w.String(&r.elder)
	wire.Int(w, &r.started)
	wire.Int(w, &r.lastHuman)
	wire.Int(w, &r.lastActive)
	w.Hash(&r.origin)
	wire.Int(w, &r.traits)
	wire.Int(w, &r.depth)
	wire.Int(w, &r.summaryAt)
	wire.Int(w, &r.detailAt)
	size := uint32(len(r.data))
	wire.Int(w, &size)
	if wire.Int(w, &at); r.summaryAt > r.detailAt || r.detailAt > size || at > uint64(len(bodies)) || uint64(size) > uint64(len(bodies))-at {
		w.Fail()
	} else if w.Decoding() {
		r.data = bodies[at:][:size]
	}
}

// describe puts what reading has told into the row. An id that the store gives overrides the records'.
func (r *row) describe(id string, s session.Summary, detail session.Detail, skips Skips) {
	r.id, r.title, r.cwd, r.elder = cmp.Or(id, s.ID), ownTitle(s.Title), s.CWD, s.ParentID
	r.started, r.lastHuman, r.lastActive = wire.Millis(s.Started), wire.Millis(s.LastHuman), wire.Millis(s.LastActive)
	r.origin, r.traits = s.Origin, 0
	if s.Helper {
		r.elder = s.Owner
	}
	for bit, holds := range [...]bool{s.Spoken, s.Helper, s.Archived, s.Unknown != "", s.CWDHash != "", skips.Count > 0} {
		if holds {
			r.traits |= 1 << bit
		}
	}
	prompt := wire.Seal(make([]byte, 0, 256+len(s.FirstPrompt)), "", func(w *wire.Codec) { w.String(&s.FirstPrompt) })
	s.FirstPrompt = ""
	summary := wire.Seal(prompt, "", s.Code)
	r.body = body{uint32(len(prompt)), uint32(len(summary)), wire.Seal(summary, "", func(w *wire.Codec) { detail.Code(w); skips.code(w) })}
}

// ownTitle drops a title that a CLI cut from one of skein's messages, as some do from whatever came first.
func ownTitle(title string) string {
	if session.IsMail(title) {
		return ""
	}
	return title
}

// StandIn returns a transcript that is in no catalogue, with a summary from elsewhere.
func StandIn(h harness.Harness, source *harness.Source, summary session.Summary) *Transcript {
	t := &Transcript{Harness: h, Source: source, cache: &cache{once: true}}
	t.describe(source.ID, summary, session.Detail{}, Skips{})
	return t
}

// Summary decodes what reading the transcript has told.
func (t *Transcript) Summary() (summary session.Summary) {
	t.open(body.summary, summary.Code)
	summary.FirstPrompt = t.FirstPrompt()
	return summary
}

// FirstPrompt decodes only that of the summary.
func (t *Transcript) FirstPrompt() (prompt string) {
	t.open(body.prompt, func(w *wire.Codec) { w.String(&prompt) })
	return prompt
}

// Detail decodes the rest of the summary.
func (t *Transcript) Detail() (detail session.Detail) {
	t.open(body.detail, detail.Code)
	return detail
}

// Skips returns the records that could not be read.
func (t *Transcript) Skips() (skips Skips) {
	if t.is(skipped) {
		t.open(body.detail, func(w *wire.Codec) { new(session.Detail).Code(w); skips.code(w) })
	}
	return skips
}

func (b body) prompt() []byte  { return b.data[:b.summaryAt] }
func (b body) summary() []byte { return b.data[b.summaryAt:b.detailAt] }
func (b body) detail() []byte  { return b.data[b.detailAt:] }

func (t *Transcript) open(part func(body) []byte, layout func(*wire.Codec)) {
	if len(t.data) == 0 { // not read yet
		return
	}
	if wire.Open(t.cache.own(part(t.body)), "", layout) != nil {
		_ = wire.Open(part(t.cache.mend(t)), "", layout) // it was sealed just now
	}
	runtime.KeepAlive(t.cache)
}

// Spoken reports whether it holds a conversation.
func (t *Transcript) Spoken() bool { return t.is(spoken) }

// IsHelper reports whether it is a subagent's.
func (t *Transcript) IsHelper() bool { return t.is(helper) || t.Source.Owner != "" }

// HasUnknownFormat reports whether its summary names a format that skein does not know.
func (t *Transcript) HasUnknownFormat() bool { return t.is(unknownFormat) }

// Lineage is equal for transcripts that are copies of one another, and zero where that cannot be told.
func (t *Transcript) Lineage() uint64 { return t.origin }

// Started returns when it began.
func (t *Transcript) Started() time.Time { return wire.FromMillis(t.started) }

// LastPrompt returns when a person last typed into it.
func (t *Transcript) LastPrompt() time.Time { return wire.FromMillis(t.lastHuman) }

// LastEntry returns the time of its own last activity, which leaves out its subagents'.
func (t *Transcript) LastEntry() time.Time { return wire.FromMillis(t.lastActive) }
