// Package all is the one list of harnesses.
package all

import (
	"fmt"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/claude"
	"skein/internal/harness/codex"
	"skein/internal/harness/copilot"
	"skein/internal/harness/gemini"
	"skein/internal/harness/opencode"
	"skein/internal/harness/opensre"
	"skein/internal/harness/pi"
)

// Harnesses returns every harness that skein knows.
func Harnesses() []harness.Harness {
	return []harness.Harness{
		claude.Harness{},
		codex.Harness{},
		copilot.Harness{},
		opencode.Harness{},
		pi.Harness{},
		gemini.Harness{},
		opensre.Harness{},
	}
}

// Names returns the short name of each harness.
func Names() []string {
	var names []string
	for _, h := range Harnesses() {
		names = append(names, h.Info().Program)
	}
	return names
}

// Find returns the harness with a name, long or short, in any case.
func Find(name string) (harness.Harness, error) {
	for _, h := range Harnesses() {
		if info := h.Info(); strings.EqualFold(name, info.Name) || strings.EqualFold(name, info.Program) {
			return h, nil
		}
	}
	return nil, fmt.Errorf("%q is not a harness; use %s", name, strings.Join(Names(), ", "))
}
