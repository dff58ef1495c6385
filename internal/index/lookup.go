package index

import (
	"bytes"
	"slices"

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

// Lookup returns how each document holds all the pieces and may hold the pairs. If exact
// is false, some that it marks InPart may not hold them.
func (x *Index) Lookup(pieces []Piece, pairs []Pair) (found []Presence, exact bool) {
	found = slices.Repeat([]Presence{AsWord}, x.count)
	guessed := make([]bool, len(x.segments))
	parallel.Each(x.segments, func(i int, s *segment) {
		all, one := found[s.base:s.base+s.count()], make([]Presence, s.count())
		for _, piece := range pieces {
			clear(one)
			guessed[i] = !s.lookup(piece, one) || guessed[i]
			some := Absent
			for doc := range all {
				all[doc] = min(all[doc], one[doc])
				some |= all[doc]
			}
			if some == Absent {
				break
			}
		}
		for doc := 0; doc < len(all) && len(pairs) > 0; doc++ {
			if all[doc] != Absent && !s.pairsOf(doc).mayHold(pairs) {
				all[doc] = Absent
			}
		}
		s.table()
		s.rest()
	})
	return found, !slices.Contains(guessed, true)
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
	}
	return true
}

// Words calls visit, from several goroutines, with each indexed word that accept
// takes and a measure of how common it is. A word may come more than once.
func (x *Index) Words(accept func(word []byte) bool, visit func(word string, weight int)) {
	parallel.Each(x.segments, func(_ int, s *segment) {
		defer s.rest()
		w := s.walk(s.hex + 1)
		for at := 1; at < len(w.vocabulary) && !s.damaged.Load(); {
			length := bytes.IndexByte(w.vocabulary[at:], '\n')
			if accept(w.vocabulary[at : at+length]) {
				word, list := w.seek(at)
				visit(string(word), len(list))
			}
			at += length + 1
		}
	})
}
