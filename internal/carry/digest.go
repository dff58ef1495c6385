package carry

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skein/internal/session"
)

// digest sums up messages without a model, the same way every time. It keeps only what it could show.
type digest struct {
	prompts, replies, files, failures, identifiers quotes
}

// quotes is the first of some items, and as many of the last as a summary could hold.
type quotes struct {
	items []string
	count int
	seen  map[string]bool
}

func (q *quotes) add(item string) {
	const most = longestSummary // each takes a token or more
	if q.items, q.count = append(q.items, item), q.count+1; len(q.items) > 2*most {
		q.items = slices.Delete(q.items, 1, most)
	}
}

func (q *quotes) addOnce(item string) {
	if q.seen == nil {
		q.seen = map[string]bool{}
	}
	if !q.seen[item] {
		item = strings.Clone(item)
		q.seen[item] = true
		q.add(item)
	}
}

func (d *digest) add(said session.Said) {
	if said.Kind == session.Prompt {
		d.prompts.add(said.Text)
		d.addIdentifiers(said.Text)
	} else if said.Kind == session.Reply && said.Text != "" {
		d.replies.add(said.Text)
		d.addIdentifiers(said.Text)
	}
	for _, call := range said.Calls {
		if call.Failed {
			d.failures.add(call.Tool + " " + Ends(call.Input, 200) + " gave " + Ends(call.Output, 200))
			continue
		}
		for _, file := range call.Files {
			d.files.addOnce(file)
		}
	}
}

// text spells out the digest, after the summary that came before it, in about limit bytes.
func (d *digest) text(summary string, limit int) string {
	var before quotes
	if summary != "" {
		before.add(summary)
	}
	sections := []struct {
		title string
		quotes
		share int // of the room, against the other sections that have items
	}{
		{"Earlier summary", before, 6},
		{"The user asked", d.prompts, 6},
		{"The agent answered", d.replies, 4},
		{"Files edited", d.files, 2},
		{"Calls that failed", d.failures, 2},
		{"Identifiers", d.identifiers, 1},
	}
	text, shares := "This digest was made without a model, so it quotes and does not interpret.", 0
	for _, s := range sections {
		if len(s.items) > 0 {
			shares, limit = shares+s.share, limit-len(s.title)-3
		}
	}
	limit -= len(text)
	for _, s := range sections {
		if len(s.items) > 0 {
			text += "\n\n" + s.title + ":" + s.list(limit*s.share/shares)
		}
	}
	return text
}

// list shows the first item and as many of the last as fit in about room bytes.
func (q *quotes) list(room int) string {
	const shortest, notice = 240, 24
	items := q.items
	each := max(room/q.count-3, min(shortest, room/2))
	line := func(item string) string { return "\n- " + strings.Join(strings.Fields(Ends(item, each)), " ") }
	first, last, from := line(items[0]), "", len(items)
	for ; from > 1; from-- {
		next := line(items[from-1])
		if over := len(first) + len(next) + len(last) - room; over > 0 || from > 2 && over > -notice {
			first += fmt.Sprintf("\n- [%d more]", from-1+q.count-len(items))
			break
		}
		last = next + last
	}
	return first + last
}

// addIdentifiers finds the words that look like names of things: letters and digits joined by a dash or an underscore.
func (d *digest) addIdentifiers(text string) {
	for word := range strings.FieldsSeq(text) {
		if len(word) > 80 || !strings.ContainsAny(word, "0123456789") {
			continue
		}
		word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if strings.ContainsAny(word, "-_") && strings.ContainsFunc(word, unicode.IsLetter) {
			d.identifiers.addOnce(word)
		}
	}
}
