package carry

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"skein/internal/parallel"
	"skein/internal/redact"
	"skein/internal/safetext"
	"skein/internal/session"
)

const (
	bytesPerToken = 4
	perCall       = 12 // tokens that frame a call and its result
	// LongOutput is the size in bytes from which a carried tool output keeps only its start and end.
	LongOutput = 4000
)

// Estimate guesses the tokens in a text.
func Estimate(text string) int64 { return int64(len(text)+bytesPerToken-1) / bytesPerToken }

// Budget is the default limit on a history: half of a model's window.
func Budget(window int64) int64 { return window / 2 }

// Tokens estimates the history's size.
func (h *History) Tokens() int64 {
	total := Estimate(h.Context) + Estimate(h.Summary)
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

// Shorten cuts each tool output to about so many bytes. An input may be twice as long, since it may be run again.
func (h *History) Shorten(limit int) {
	for _, exchange := range h.Exchanges {
		for _, said := range exchange {
			for i := range said.Calls {
				call := &said.Calls[i]
				if len(call.Output) > limit || len(call.Input) > 2*limit {
					call.Input, call.Output = Ends(call.Input, 2*limit), Ends(call.Output, limit)
					h.Lost.Shortened++
				}
			}
		}
	}
}

// Ends keeps a text's start and end, within limit bytes, and says how much is missing between them.
func Ends(text string, limit int) string {
	const notice = 40
	if len(text) <= limit {
		return text
	}
	half := max(limit-notice, 0) / 2
	head, tail := half, len(text)-half
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", text[:head], tail-head, text[tail:])
}

// Mask removes secrets and escape sequences. Call it before anything is cut, since half a secret has no shape.
func (h *History) Mask() {
	var found atomic.Int64
	mask := func(text string) string {
		text = safetext.Block(text)
		masked := redact.Mask(text)
		if masked != text {
			found.Add(1)
		}
		return masked
	}
	h.Context, h.Summary = maskJSON(h.Context, mask), mask(h.Summary)
	parallel.Each(h.Exchanges, func(_ int, exchange Exchange) {
		for i := range exchange {
			exchange[i].Text = mask(exchange[i].Text)
			for j, call := range exchange[i].Calls {
				masked := session.Call{Tool: mask(call.Tool), Input: maskJSON(call.Input, mask), Output: mask(call.Output), Failed: call.Failed}
				for _, file := range call.Files {
					masked.Files = append(masked.Files, mask(file))
				}
				exchange[i].Calls[j] = masked
			}
		}
	})
	h.Lost.Secrets += int(found.Load())
}

// maskJSON masks each string that has escapes, which can hide a secret's shape,
// and then the whole, where a field's name can reveal one.
func maskJSON(text string, mask func(string) string) string {
	if !strings.HasPrefix(text, "{") || !strings.Contains(text, `\`) {
		return mask(text)
	}
	var out strings.Builder
	copied, start, escaped := 0, -1, false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i, escaped = i+1, true
		case text[i] == '"' && start < 0:
			start, escaped = i, false
		case text[i] == '"':
			var plain string
			if escaped && json.Unmarshal([]byte(text[start:i+1]), &plain) == nil {
				if masked := mask(plain); masked != plain {
					quoted, _ := json.Marshal(masked) // a string always has a JSON form
					out.WriteString(text[copied:start] + string(quoted))
					copied = i + 1
				}
			}
			start = -1
		}
	}
	return mask(out.String() + text[copied:])
}
