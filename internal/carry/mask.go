package carry

import (
	"encoding/json"
	"strings"
)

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
