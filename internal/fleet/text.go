package fleet

import (
	"fmt"
	"strings"

	"skein/internal/store"
)

// signature names a member to another agent.
func signature(m *store.Member) string {
	if m.Branch == "" {
		return m.Name
	}
	return m.Name + " (branch " + m.Branch + ")"
}

func paragraphs(texts ...string) (joined string) {
	for _, text := range texts {
		if text != "" {
			joined += "\n\n" + text
		}
	}
	return strings.TrimPrefix(joined, "\n\n")
}

// ends keeps the start and the end of a text that is too long.
func ends(text string, size int) string {
	if len(text) <= size {
		return text
	}
	head, rest := text[:size/4], text[len(text)-size*3/4:]
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", head, len(text)-len(head)-len(rest), rest), "")
}

func short(commit string) string { return commit[:min(len(commit), 8)] }
