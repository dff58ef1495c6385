package carry

import (
	"encoding/json"
	"strings"
	"sync/atomic"

	"skein/internal/parallel"
	"skein/internal/redact"
	"skein/internal/safetext"
	"skein/internal/session"
)

// Clean removes escape sequences, which a CLI might print once a tool's output has become the text of a reply.
func (h *History) Clean() { h.rewrite(safetext.Block, safetext.Block) }

// Mask is Clean, and removes secrets too. Call it before anything is cut, since half a secret has no shape.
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
	h.rewrite(mask, func(text string) string { return maskJSON(text, mask) })
	h.Lost.Secrets += int(found.Load())
}

// rewrite changes every text of the history; data takes those that may be JSON.
func (h *History) rewrite(text, data func(string) string) {
	h.Context, h.Summary = data(h.Context), text(h.Summary)
	parallel.Each(h.Exchanges, func(_ int, exchange Exchange) {
		for i := range exchange {
			exchange[i].Text = text(exchange[i].Text)
			for j, call := range exchange[i].Calls {
				changed := session.Call{Tool: text(call.Tool), Input: data(call.Input), Output: data(call.Output), Failed: call.Failed}
				for _, file := range call.Files {
					changed.Files = append(changed.Files, text(file))
				}
				exchange[i].Calls[j] = changed
			}
		}
	})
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
