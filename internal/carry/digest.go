package carry

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skein/internal/session"
)

// digest sums up a history in about limit bytes without a model, the same way every time.
func digest(h *History, limit int) string {
	var prompts, replies, files, failures []string
	for _, exchange := range h.Exchanges {
		for _, said := range exchange {
			if said.Kind == session.Prompt {
				prompts = append(prompts, said.Text)
			} else if said.Kind == session.Reply && said.Text != "" {
				replies = append(replies, said.Text)
			}
			for _, call := range said.Calls {
				if call.Failed {
					failures = append(failures, call.Tool+" "+Ends(call.Input, 200)+" gave "+Ends(call.Output, 200))
				} else {
					files = append(files, call.Files...)
				}
			}
		}
	}
	sections := []struct {
		title string
		items []string
		share int // of the room, against the other sections that have items
	}{
		{"Earlier summary", slices.DeleteFunc([]string{h.Summary}, func(s string) bool { return s == "" }), 6},
		{"The user asked", prompts, 6},
		{"The agent answered", replies, 4},
		{"Files edited", distinct(files), 2},
		{"Calls that failed", failures, 2},
		{"Identifiers", identifiers(slices.Concat(prompts, replies)), 1},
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
			text += "\n\n" + s.title + ":" + list(s.items, limit*s.share/shares)
		}
	}
	return text
}

// list shows the first item and as many of the last as fit in about room bytes.
func list(items []string, room int) string {
	const shortest, notice = 240, 24
	each := max(room/len(items)-3, min(shortest, room/2))
	line := func(item string) string { return "\n- " + strings.Join(strings.Fields(Ends(item, each)), " ") }
	first, last, from := line(items[0]), "", len(items)
	for ; from > 1; from-- {
		next := line(items[from-1])
		if over := len(first) + len(next) + len(last) - room; over > 0 || from > 2 && over > -notice {
			first += fmt.Sprintf("\n- [%d more]", from-1)
			break
		}
		last = next + last
	}
	return first + last
}

// identifiers finds the words that look like names of things: letters and digits joined by a dash or an underscore.
func identifiers(texts []string) []string {
	var found []string
	for _, text := range texts {
		for word := range strings.FieldsSeq(text) {
			if len(word) > 80 || !strings.ContainsAny(word, "0123456789") {
				continue
			}
			word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			if strings.ContainsAny(word, "-_") && strings.ContainsFunc(word, unicode.IsLetter) {
				found = append(found, word)
			}
		}
	}
	return distinct(found)
}

func distinct(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
