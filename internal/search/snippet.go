package search

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"skein/internal/index"
	"skein/internal/safetext"
	"skein/internal/words"
)

// How much of a passage a snippet shows around its match, in bytes.
const (
	snippetBefore = 80
	snippetAfter  = 200
	longestMatch  = 400
	maxMatches    = 3
)

// Match is one place where a session matches.
type Match struct {
	Entry     string // "" for a title, name or note
	Kind      string // a block's kind, or title, name or note
	Text      string // a snippet on one line, masked and safe to print
	Time      time.Time
	Abandoned bool // on a branch that was rewound
	Inherited bool // copied from the session's parent
	Subagent  bool

	class  index.Class
	weight int
	echo   bool
}

// excerpt completes a match with the text around a place. The text was masked before it is cut.
func (r *reader) excerpt(match Match, stored string, p passage, t *term, at span) Match {
	if r.Unmasked && stored != p.text {
		p.text = safetext.Block(stored)
		p.folded = words.Fold(nil, p.text)
		found, _ := t.find(nil, p)
		at = append(found, span{})[0]
	}
	edges := []int{at.start, at.end}
	words.Unfold(p.text, edges)
	start, end := max(0, edges[0]-snippetBefore), min(len(p.text), min(edges[1], edges[0]+longestMatch)+snippetAfter)
	// Start at the match's own line, or else at a word.
	if lineEnd := strings.LastIndexByte(p.text[start:edges[0]], '\n'); lineEnd >= 0 {
		start += lineEnd + 1
	} else if space := strings.IndexByte(p.text[start:edges[0]], ' '); start > 0 && space >= 0 {
		start += space + 1
	}
	for start < edges[0] && !utf8.RuneStart(p.text[start]) {
		start++
	}
	for end < len(p.text) && !utf8.RuneStart(p.text[end]) {
		end++
	}
	match.Text, match.Entry = strings.Clone(safetext.Line(p.text[start:end])), strings.Clone(match.Entry)
	if start > 0 {
		match.Text = "…" + match.Text
	}
	if end < len(p.text) {
		match.Text += "…"
	}
	return match
}

// matches returns a settled candidate's best matches, each entry once.
func (c *candidate) matches() []Match {
	matches := slices.Clone(c.best)
	if c.closeness > 1 {
		matches = slices.Insert(matches, 0, *c.together)
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return b.weight/perClass - a.weight/perClass })
	var kept []Match
	for _, m := range matches {
		repeats := func(k Match) bool {
			return k.Entry == m.Entry && k.Kind == m.Kind && (c.closeness > 1 && k == *c.together || k.Text == m.Text)
		}
		if len(kept) < maxMatches && !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, m)
		}
	}
	return kept
}

// Highlights returns the byte ranges of text that match the query, in order and apart.
func (q *Query) Highlights(text string) (ranges [][2]int) {
	p := passage{text, words.Fold(nil, text)}
	var spans []span
	for _, t := range q.terms {
		found, _ := t.find(nil, p)
		spans = append(spans, found...)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var edges []int
	for _, s := range spans {
		if last := len(edges) - 1; last > 0 && s.start <= edges[last] {
			edges[last] = max(edges[last], s.end)
		} else {
			edges = append(edges, s.start, s.end)
		}
	}
	words.Unfold(text, edges)
	for pair := range slices.Chunk(edges, 2) {
		if pair[0] < pair[1] {
			ranges = append(ranges, [2]int(pair))
		}
	}
	return ranges
}

// Focus drops words from the start of a snippet until its first match shows within a number of cells.
func (q *Query) Focus(snippet string, width int) string {
	ranges := q.Highlights(snippet)
	if len(ranges) == 0 || ansi.StringWidth(snippet) <= width {
		return snippet
	}
	start := 0
	for start < ranges[0][0] && ansi.StringWidth(snippet[start:ranges[0][1]]) > width*2/3 {
		if space := strings.IndexByte(snippet[start:ranges[0][0]], ' '); space >= 0 {
			start += space + 1
		} else {
			_, size := utf8.DecodeRuneInString(snippet[start:])
			start += size
		}
	}
	if start == 0 {
		return snippet
	}
	return "…" + snippet[start:]
}

// Label says what kind of text matched, and where it stands.
func (m Match) Label() string {
	label := strings.ReplaceAll(m.Kind, "_", " ")
	for _, mark := range []struct {
		set  bool
		word string
	}{{m.Subagent, "subagent"}, {m.Inherited, "inherited"}, {m.Abandoned, "abandoned"}} {
		if mark.set {
			label += ", " + mark.word
		}
	}
	return label
}
