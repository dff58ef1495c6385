package cli

import (
	"fmt"
	"strings"

	"skein/internal/core"
	"skein/internal/term"
)

// textPage builds what show, tree and context print.
type textPage struct {
	*app
	core *core.Core
	text strings.Builder
}

func (p *textPage) line(text string) {
	if p.OutIsTerminal {
		text = term.Fit(text, p.Width)
	}
	p.text.WriteString(text + "\n")
}

func (p *textPage) field(name, value string) {
	if value != "" {
		p.text.WriteString(p.Style.Paint(term.Dim, fmt.Sprintf("%-13s", name)) + value + "\n")
	}
}

func (p *textPage) heading(title string, items int) {
	if items > 0 {
		p.text.WriteString("\n" + p.Style.Paint(term.Bold, title) + "\n")
	}
}
