// Package search parses queries, and finds and ranks the sessions that match.
//
// The index only says where a term might be. What a session matches is always
// decided by reading those ranges, best first, until the top of the list is certain.
package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skein/internal/index"
)

// Limits on a query, far above what a person types.
const (
	MaxQueryBytes = 4096
	MaxTerms      = 64
)

// Query is a parsed search.
type Query struct {
	// Filters holds the values of harness:, dir: and the like, by name, for the caller to apply.
	Filters map[string][]string

	terms    []*term // all must be in a session
	excluded []*term
	classes  []index.Class // where to look; none is everywhere
}

// FilterNames lists the filters that a query can hold, besides in:.
func FilterNames() []string {
	return []string{"harness", "dir", "branch", "since", "before", "file", "state"}
}

// token is a word of a query, or a quoted phrase.
type token struct {
	text    string
	raw     string // as typed
	filter  string
	negated bool
}

// Parse reads a query. Punctuation is never an error: what is not syntax is text to find.
// With regex set, all but the filters is one regular expression.
func Parse(text string, regex bool) (*Query, error) {
	if len(text) > MaxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d bytes", MaxQueryBytes)
	}
	q := &Query{Filters: map[string][]string{}}
	var pattern strings.Builder
	for _, t := range tokenize(strings.ToValidUTF8(text, "\uFFFD")) {
		switch {
		case t.filter == "in":
			if err := q.restrict(t.text); err != nil {
				return nil, err
			}
		case t.filter != "":
			q.Filters[t.filter] = append(q.Filters[t.filter], t.text)
		case regex:
			pattern.WriteString(t.raw)
		default:
			q.add(t)
		}
	}
	if len(q.terms)+len(q.excluded) > MaxTerms {
		return nil, fmt.Errorf("the query has more than the limit of %d words; put a passage in quotes", MaxTerms)
	}
	if source := strings.TrimSpace(pattern.String()); source != "" {
		t, err := regexTerm(source)
		if err != nil {
			return nil, err
		}
		q.terms = []*term{t}
	}
	return q, nil
}

// HasText reports whether the query looks for any text, rather than only filtering.
func (q *Query) HasText() bool { return len(q.terms)+len(q.excluded) > 0 }

func (q *Query) add(t token) {
	list := &q.terms
	if t.negated {
		list = &q.excluded
	}
	if added := textTerm(t.text); added != nil && !slices.ContainsFunc(*list, func(known *term) bool { return known.folded == added.folded }) {
		*list = append(*list, added)
	}
}

func (q *Query) restrict(value string) error {
	for name := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return r == ',' || r == '|' }) {
		class, ok := map[string]index.Class{
			"prompt": index.Prompt, "prompts": index.Prompt, "reply": index.Reply, "replies": index.Reply, "tool": index.Tool, "tools": index.Tool,
		}[name]
		if !ok {
			return errors.New("in:" + name + " is not a part of a conversation; use in:prompt, in:reply or in:tool")
		}
		q.classes = append(q.classes, class)
	}
	return nil
}

func (q *Query) looksIn(class index.Class) bool {
	return len(q.classes) == 0 || slices.Contains(q.classes, class)
}

func tokenize(text string) (tokens []token) {
	for rest := text; strings.TrimSpace(rest) != ""; {
		start := rest
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		var t token
		if after, ok := strings.CutPrefix(rest, "-"); ok && strings.IndexFunc(after, startsExclusion) == 0 {
			t.negated, rest = true, after
		} else if name, value, ok := strings.Cut(rest, ":"); ok && isFilter(strings.ToLower(name), value) {
			t.filter, rest = strings.ToLower(name), value
		}
		t.text, rest = cutValue(rest)
		t.raw = start[:len(start)-len(rest)]
		tokens = append(tokens, t)
	}
	return tokens
}

// startsExclusion leaves --flag and -> to be found as typed.
func startsExclusion(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '"' || r == '“'
}

// isFilter leaves "file: x", file:///x and dir::x to be found as typed.
func isFilter(name, value string) bool {
	return (name == "in" || slices.Contains(FilterNames(), name)) && value != "" &&
		strings.IndexFunc(value, unicode.IsSpace) != 0 && !strings.HasPrefix(value, "//") && value[0] != ':'
}

// cutValue takes a word or a quoted phrase. A quote that is never closed runs to
// the end, as it does while one is typing.
func cutValue(text string) (value, rest string) {
	for _, quotes := range [...][2]string{{`"`, `"`}, {"“", "”"}} {
		inside, ok := strings.CutPrefix(text, quotes[0])
		if !ok || inside == "" {
			continue
		} else if !strings.Contains(inside, quotes[1]) {
			return inside, ""
		} else if end := phraseEnd(inside, quotes[0], quotes[1]); end >= 0 { // "key":value is text with quotes in it
			return inside[:end], inside[end+len(quotes[1]):]
		}
	}
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// phraseEnd returns the place of the quote that ends a phrase, or -1. A pasted message
// may have quotes of its own, so one that leaves those in pairs, or that another phrase follows, is preferred.
func phraseEnd(inside, opening, closing string) int {
	first, paired := -1, true
	for at, r := range inside {
		if quote := string(r); quote != opening && quote != closing {
			continue
		}
		if rest, closes := strings.CutPrefix(inside[at:], closing); closes && (rest == "" || strings.IndexFunc(rest, unicode.IsSpace) == 0) {
			if paired || strings.HasPrefix(strings.TrimLeft(rest, " -"), opening) {
				return at
			} else if first < 0 {
				first = at
			}
		}
		paired = !paired
	}
	return first
}
