package carry

import (
	"fmt"
	"unicode/utf8"
)

const (
	bytesPerToken = 4
	perCall       = 12 // tokens that frame a call and its result
	// LongOutput is the size in bytes from which a carried tool output keeps only its start and end.
	LongOutput = 4000
	longInput  = 2 * LongOutput // since it may be run again
)

// Estimate guesses the tokens in a text.
func Estimate(text string) int64 { return int64(len(text)+bytesPerToken-1) / bytesPerToken }

// Budget is the default limit on a history: half of a model's window.
func Budget(window int64) int64 { return window / 2 }

// Tokens estimates the history's size.
func (h *History) Tokens() int64 {
	total := Estimate(h.Context) + Estimate(h.Summary) + h.earlier.tokens
	for _, exchange := range h.Exchanges {
		total += exchange.tokens()
	}
	return total
}

func (e Exchange) tokens() (total int64) {
	for _, said := range e {
		total += Estimate(said.Text)
		for _, call := range said.Calls {
			total += perCall + Estimate(call.Input) + Estimate(call.Output)
		}
	}
	return total
}

// Ends keeps a text's start and end, within limit bytes, and says how much is missing between them.
func Ends(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return joinEnds(text, text, len(text), limit)
}

// joinEnds is Ends for a text of a size, given as two longer ends.
func joinEnds(start, end string, size, limit int) string {
	const notice = 40
	half := max(limit-notice, 0) / 2
	head, tail := half, len(end)-half
	for head > 0 && !utf8.RuneStart(start[head]) {
		head--
	}
	for tail < len(end) && !utf8.RuneStart(end[tail]) {
		tail++
	}
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", start[:head], size-head-len(end[tail:]), end[tail:])
}
