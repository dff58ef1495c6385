package harness

import (
	"slices"
	"strings"
)

// Widenable is a harness with flags that can allow more than a level does.
type Widenable interface{ WideningFlags() []string }

// Confine returns arguments without the flags, and their values, that could lift a launch above its level.
func Confine(h Harness, args []string) (kept []string) {
	widenable, ok := h.(Widenable)
	if !ok {
		return args
	}
	dropping := false
	for _, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "-") {
			dropping = slices.Contains(widenable.WideningFlags(), name)
		}
		if !dropping {
			kept = append(kept, arg)
		}
	}
	return kept
}
