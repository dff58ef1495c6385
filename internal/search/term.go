package search

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"skein/internal/index"
	"skein/internal/words"
)

// term is one thing to find: text, in which any white space matches any other, or a pattern.
type term struct {
	typed    string
	folded   string
	segments []words.Needle // of the text, between its spaces; for a pattern, text that every match holds
	pattern  *regexp.Regexp
	index.Term
	sieve sieve
}

// whiteSpace is all that folding leaves of it.
const whiteSpace = " \t\r\n\f\v"

// span is a range of folded text.
type span struct{ start, end int }

func textTerm(text string) *term {
	segments := strings.Fields(string(words.Fold(nil, text)))
	if len(segments) == 0 {
		return nil
	}
	t := &term{typed: text, folded: strings.Join(segments, " ")}
	t.sieve.require(segments)
	for _, segment := range segments {
		t.segments = append(t.segments, words.NewNeedle(segment))
	}
	t.Pieces, t.Pairs = piecesOf(t.folded), index.Pairs([]byte(t.folded))
	return t
}

// piecesOf returns what the index must hold wherever folded text occurs. Only its
// first and last word can be parts of longer ones.
func piecesOf(folded string) (pieces []index.Piece) {
	for _, word := range words.Split(nil, []byte(folded)) {
		piece := index.Piece{Text: folded[word.Start:word.End], Starts: word.Start > 0, Ends: int(word.End) < len(folded)}
		if !slices.Contains(pieces, piece) {
			pieces = append(pieces, piece)
		}
	}
	// The longest few narrow it down enough, and soonest.
	slices.SortStableFunc(pieces, func(a, b index.Piece) int { return len(b.Text) - len(a.Text) })
	return pieces[:min(len(pieces), 8)]
}

// isWord reports whether the term is a single word, for which the index needs no checking.
func (t *term) isWord() bool {
	return t.pattern == nil && len(t.Pieces) == 1 && t.Pieces[0].Text == t.folded
}

func regexTerm(source string) (*term, error) {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if problem, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("the regular expression is not valid: %s: %s", problem.Code, problem.Expr)
	}
	t := &term{typed: source}
	if t.pattern, err = regexp.Compile("(?im)" + source); err != nil {
		return nil, err
	}
	for _, literal := range requiredLiterals(parsed) {
		if folded := string(words.Fold(nil, literal)); folded != "" {
			t.segments, t.Pieces = append(t.segments, words.NewNeedle(folded)), append(t.Pieces, piecesOf(folded)...)
			t.Pairs = append(t.Pairs, index.Pairs([]byte(folded))...)
			t.sieve.require(strings.Fields(folded))
		}
	}
	return t, nil
}

func requiredLiterals(re *syntax.Regexp) (literals []string) {
	switch re.Op {
	case syntax.OpLiteral:
		return []string{string(re.Rune)}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			literals = append(literals, requiredLiterals(sub)...)
		}
	}
	return literals
}

// passage is one block of text, as a search sees it.
type passage struct {
	text   string
	folded []byte
}

// maxOccurrences bounds the work on a passage that repeats a term endlessly.
const maxOccurrences = 64

// find appends the term's first occurrences, and reports whether any occurrence is a whole word.
func (t *term) find(found []span, p passage) (_ []span, whole bool) {
	if t.pattern != nil {
		found = t.findPattern(found, p)
		return found, len(found) > 0
	}
	for from := 0; len(found) < maxOccurrences || !whole; {
		at := t.segments[0].Index(p.folded, from)
		if at < 0 {
			break
		}
		from = at + 1
		if end := t.follow(p.folded, at); end >= 0 {
			isWhole := !splitsWord(p.folded, at) && !splitsWord(p.folded, end)
			if len(found) < maxOccurrences || isWhole {
				found = append(found, span{at, end})
			}
			if last := len(found) - 1; isWhole && !whole { // the snippet shows the first
				found[0], found[last], whole = found[last], found[0], true
			}
		}
	}
	return found, whole
}

// follow returns where the term ends if it starts at a place, or -1.
func (t *term) follow(folded []byte, at int) int {
	at += len(t.segments[0].Text)
	for _, segment := range t.segments[1:] {
		rest := bytes.TrimLeft(folded[at:], whiteSpace)
		if len(rest) == len(folded)-at || !bytes.HasPrefix(rest, segment.Text) {
			return -1
		}
		at = len(folded) - len(rest) + len(segment.Text)
	}
	return at
}

func splitsWord(folded []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(folded[:at])
	after, _ := utf8.DecodeRune(folded[at:])
	return words.Joins(before) && words.Joins(after)
}

func (t *term) findPattern(found []span, p passage) []span {
	for i := range t.segments {
		if t.segments[i].Index(p.folded, 0) < 0 {
			return found
		}
	}
	var folded []byte
	done := 0
	for _, match := range t.pattern.FindAllStringIndex(p.text, 8) {
		folded = words.Fold(folded, p.text[done:match[0]])
		start := len(folded)
		folded, done = words.Fold(folded, p.text[match[0]:match[1]]), match[1]
		found = append(found, span{start, len(folded)})
	}
	return found
}
