package redact

import "strings"

// Reach is how far Head and Tail look past what is wanted. They cut between lines,
// and a secret that spans lines is shorter than this.
const Reach = 2 * pemMax

// Head returns as much of a text's start as Mask must see to judge its first n bytes.
func Head(text string, n int) string {
	least := min(n+Reach, len(text))
	if rest := strings.IndexByte(text[least:], '\n'); rest >= 0 {
		return text[:least+rest+1]
	}
	return text
}

// Tail returns as much of a text's end as Mask must see to judge its last n bytes.
func Tail(text string, n int) string {
	return text[strings.LastIndexByte(text[:max(len(text)-n-Reach, 0)], '\n')+1:]
}
