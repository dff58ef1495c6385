package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"skein/internal/wire"
)

// Break is the longest pause between two entries that still counts as work.
const Break = 10 * time.Minute

// SpendKind says what a Spend records.
type SpendKind uint8

// The kinds of Spend.
const (
	Asked     SpendKind = iota // a person's prompt
	Requested                  // one model request
	Tallied                    // what a running total of tokens grew by
	Billed                     // a running total of cost, which a fork may take over from its parent
)

// Spend is one thing that took time, tokens or money.
type Spend struct {
	Kind   SpendKind
	Key    uint64 // of the prompt or request; for Billed, of the run that the total belongs to
	At     int64  // in milliseconds since 1970; zero if unknown
	Model  int    // in Spending.Models
	Active int64  // milliseconds of work that it stands for
	Usage
}

// Code is the layout of a spend in the cache.
func (s *Spend) Code(c *wire.Codec) {
	wire.Int(c, &s.Kind)
	c.Hash(&s.Key)
	wire.Int(c, &s.At)
	wire.Int(c, &s.Model)
	wire.Int(c, &s.Active)
	s.Usage.Code(c)
	c.Float(&s.Cost)
}

// Spending is a transcript's spends in order, each once, however often it is repeated.
type Spending struct {
	Spends []Spend
	Models []string
}

// Bill is a running total of what one model has cost.
type Bill struct {
	Run     string // totals of one run replace each other
	Model   string
	Dollars float64
}

// spending is the part of a fold that follows time, tokens and money.
type spending struct {
	Spending
	latest int64  // the time of the last entry
	worker int    // one past the spend that work is now put down to
	byKey  lookup // of the prompts and requests
}

// emptied returns an empty one that takes over this one's memory.
func (s *spending) emptied() spending {
	return spending{Spending: Spending{Spends: s.Spends[:0]}, byKey: s.byKey.emptied()}
}

func milliseconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

func (s *spending) add(kind SpendKind, key uint64, at time.Time, model string, usage Usage) {
	index := slices.Index(s.Models, model)
	if index < 0 {
		index, s.Models = len(s.Models), append(s.Models, strings.Clone(model))
	}
	s.Spends = append(s.Spends, Spend{Kind: kind, Key: key, At: cmp.Or(milliseconds(at), s.latest), Model: index, Usage: usage})
	if kind == Asked || kind == Requested {
		s.worker = len(s.Spends)
	}
}

// note records a prompt or a request. Of a request's usage the last copy wins:
// earlier ones may have been written while the response was still streaming.
func (s *spending) note(kind SpendKind, e *Entry, model string) {
	s.byKey.cover(len(s.Spends), func(i int) uint64 {
		if s.Spends[i].Kind > Requested {
			return 0
		}
		return s.Spends[i].Key
	})
	key := hash(cmp.Or(e.Request, e.ID)) + uint64(kind)
	i, repeated := s.byKey.find(key, func(i int32) bool { return s.Spends[i].Key == key })
	if !repeated {
		i = int32(len(s.Spends))
		s.add(kind, key, e.Time, model, Usage{})
	}
	if kind == Requested {
		s.Spends[i].Usage = e.Usage
	}
}

// work counts the time since the last entry, unless it was a break, and the time that this one is known to have taken.
func (s *spending) work(e *Entry) {
	start, end := e.Time.UnixMilli(), Later(e.Time, e.End).UnixMilli()
	if start-s.latest > Break.Milliseconds() {
		s.latest = start
	}
	if end > s.latest && s.worker > 0 {
		s.Spends[s.worker-1].Active += min(end-s.latest, Break.Milliseconds())
	}
	s.latest = max(s.latest, end)
}

func (s *spending) sum(kind SpendKind) (total Tokens) {
	for i := range s.Spends {
		if s.Spends[i].Kind == kind {
			total = total.Plus(s.Spends[i].Tokens)
		}
	}
	return total
}

func (s *spending) code(c *wire.Codec) {
	c.Strings(&s.Models)
	wire.Slice(c, &s.Spends, (*Spend).Code)
	wire.Int(c, &s.latest)
	wire.Int(c, &s.worker)
}

// noteTotals records what a record's running totals add.
func (f *Fold) noteTotals(r *Record) {
	if total, was := r.Facts.Total, f.total; total.Total() > was.Total() && r.Usage == (Usage{}) {
		grown := Tokens{total.Input - was.Input, total.Output - was.Output, total.CacheRead - was.CacheRead, total.CacheWrite - was.CacheWrite}
		f.spent.add(Tallied, hash(r.ID)+uint64(Tallied), r.Time, f.sum.Model, Usage{Tokens: grown})
	}
	if bill := r.Facts.Bill; bill.Dollars > 0 {
		f.spent.add(Billed, hash(bill.Run+" "+bill.Model), r.Time, bill.Model, Usage{Cost: bill.Dollars})
	}
}

// Spending returns what the records so far have spent. Tokens come from the requests
// or, if those tell less, from the running totals. A prompt goes to the model that answered it.
func (f *Fold) Spending() Spending {
	spends, ignored := slices.Clone(f.spent.Spends), Tallied
	if f.spent.sum(Tallied).Total() > f.spent.sum(Requested).Total() {
		ignored = Requested
	}
	models := append(slices.Clone(f.spent.Models), f.sum.Model)
	answerer := len(models) - 1
	for i := range slices.Backward(spends) {
		switch s := &spends[i]; {
		case s.Kind == Requested && models[s.Model] != "":
			answerer = s.Model
		case s.Kind == Asked, models[s.Model] == "":
			s.Model = answerer
		}
		if spends[i].Kind == ignored {
			spends[i].Tokens = Tokens{}
		}
	}
	return Spending{spends, models}
}
