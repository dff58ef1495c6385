package index

import (
	"bytes"
	"slices"
	"sync"

	"skein/internal/parallel"
	"skein/internal/words"
)

// Piece is a word, or part of one, to look for.
type Piece struct {
	Text string
	// Starts and Ends say that the word must start or end where the piece does.
	Starts, Ends bool
}

// Presence is how a document holds a piece.
type Presence uint8

// The degrees of presence.
const (
	Absent Presence = iota
	InPart
	AsWord
)

// A letter or two is part of so many words that merging their lists costs more than
// reading a few documents. Past this many words, every document is taken to have it.
const (
	commonLength = 2
	commonWords  = 1000
)

// Term is what a document must have to hold some text.
type Term struct {
	Pieces []Piece
	Pairs  []Pair
}

// Found is what the index knows of a term.
type Found struct {
	Docs    []Presence // by number; those of no Run are outdated
	Guessed bool       // some that are marked InPart may not hold its pieces
}

// Lookup goes through each segment once, for all the terms.
func (x *Index) Lookup(terms ...Term) []Found {
	found := make([]Found, len(terms))
	for i := range found {
		found[i].Docs = slices.Repeat([]Presence{AsWord}, x.count)
	}
	var mu sync.Mutex
	x.scan(func(s *segment) {
		for i, term := range terms {
			docs := found[i].Docs[s.base : s.base+s.count()]
			if !s.narrow(docs, term) {
				mu.Lock()
				found[i].Guessed = true
				mu.Unlock()
			}
			if Any(docs) {
				s.classOf() // while its pages are still in memory
			}
		}
	})
	return found
}

// scan visits the segments on all cores.
func (x *Index) scan(visit func(*segment)) {
	parallel.Each(x.segments, func(_ int, s *segment) {
		s.guard(func() { visit(s) })
		s.rest()
	})
}

// Any reports whether any of the documents holds its term.
func Any(docs []Presence) bool {
	return slices.ContainsFunc(docs, func(p Presence) bool { return p != Absent })
}

// narrow lowers each of a segment's documents to how it holds a term.
func (s *segment) narrow(docs []Presence, term Term) (exact bool) {
	one, exact := make([]Presence, len(docs)), true
	for _, piece := range term.Pieces {
		clear(one)
		exact = s.lookup(piece, one) && exact
		for doc := range docs {
			docs[doc] = min(docs[doc], one[doc])
		}
		if !Any(docs) {
			break
		}
	}
	for doc := 0; doc < len(docs) && len(term.Pairs) > 0; doc++ {
		if docs[doc] != Absent && !s.pairsOf(doc).mayHold(term.Pairs) {
			docs[doc] = Absent
		}
	}
	return exact
}

func (s *segment) lookup(piece Piece, found []Presence) (exact bool) {
	pattern, lead := piece.Text, 0
	if piece.Starts {
		pattern, lead = "\n"+pattern, 1
	}
	if piece.Ends {
		pattern += "\n"
	}
	end := s.groups
	if !isHex([]byte(piece.Text)) {
		end = s.hex + 1
	}
	w, needle, matched := s.walk(end), words.NewNeedle(pattern), 0
	for at := needle.Index(w.vocabulary, 0); at >= 0 && !s.damaged.Load(); at = needle.Index(w.vocabulary, w.word-lead) {
		if matched++; matched > commonWords && len(piece.Text) <= commonLength {
			for doc := range found {
				found[doc] = InPart
			}
			s.lookup(Piece{piece.Text, true, true}, found)
			return false
		}
		word, list := w.seek(at + lead)
		presence := InPart
		if len(word) == len(piece.Text) {
			presence = AsWord
		}
		eachDoc(list, func(doc int) { found[doc] = max(found[doc], presence) })
		if piece.Starts && piece.Ends { // a vocabulary has each word once
			break
		}
	}
	return true
}

// Words shows choose each indexed word that holds any of some texts, and tells visit how common those are
// for which it returns something. A word may come more than once, and both are called from several goroutines.
func Words[T comparable](x *Index, holding []string, choose func(word []byte) T, visit func(chosen T, weight int)) {
	var nothing T
	x.scan(func(s *segment) {
		for _, text := range holding {
			w, needle := s.walk(s.hex+1), words.NewNeedle(text)
			for at := needle.Index(w.vocabulary, 0); at >= 0 && !s.damaged.Load(); {
				start, end := bytes.LastIndexByte(w.vocabulary[:at], '\n')+1, at+bytes.IndexByte(w.vocabulary[at:], '\n')
				if chosen := choose(w.vocabulary[start:end]); chosen != nothing {
					_, list := w.seek(at)
					visit(chosen, len(list))
				}
				at = needle.Index(w.vocabulary, end)
			}
		}
	})
}
