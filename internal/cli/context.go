package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/carry"
	"skein/internal/core"
	"skein/internal/term"
)

func (a *app) contextCommand() *cobra.Command {
	var asJSON bool
	var budget int64
	cmd := &cobra.Command{
		Use:               "context REF",
		Short:             "Show how full a session's context is, and of what",
		Example:           "  skein context .\n  skein context 3f9a --budget 20000 --json",
		Args:              needs("REF"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, ref, err := a.resolve(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			use, err := c.Context(cmd.Context(), ref, budget)
			if err != nil {
				return err
			}
			if asJSON {
				return a.JSON(use)
			}
			page := textPage{app: a, core: c}
			page.line(a.Style.Paint(term.Bold, c.View.Title(ref.Session)))
			page.context(use)
			_, err = fmt.Fprint(a.Out, page.text.String())
			return err
		},
	}
	budgetFlag(cmd, &budget)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (p *textPage) context(use core.ContextUse) {
	p.line("")
	p.gauge("Window", use.Used, use.Window)
	p.gauge("Budget", use.History, carry.Amount{Tokens: use.Budget})
	var total int64
	for _, part := range use.Parts {
		total += part.Tokens
	}
	p.heading("Made of", len(use.Parts))
	for _, part := range use.Parts {
		p.line(fmt.Sprintf("  %-17s %10s  %s", part.Name, amount(part.Amount), p.bar(part.Tokens, total, term.Blue)))
	}
	p.heading("Largest", len(use.Largest))
	width := 0
	for _, item := range use.Largest {
		width = max(width, len(item.Entry))
	}
	for _, item := range use.Largest {
		what, text := item.Kind.String(), ""
		if item.Tool != nil {
			what += " " + *item.Tool
		}
		if item.Text != nil {
			text = *item.Text
		}
		entry := p.Style.Paint(term.Yellow, fmt.Sprintf("%-*s", width, item.Entry))
		p.line(strings.TrimRight(fmt.Sprintf("  %s %10s  %s  %s", entry, amount(item.Amount), what, p.Style.Paint(term.Dim, text)), " "))
	}
	p.line("")
	p.line(p.Style.Paint(term.Dim, "~ marks an estimate. The budget counts the history as a carry would write it."))
}

func (p *textPage) gauge(name string, used, limit carry.Amount) {
	colour := term.Green
	if used.Tokens > limit.Tokens {
		colour = term.Red
	} else if used.Tokens > limit.Tokens*4/5 {
		colour = term.Yellow
	}
	p.line(fmt.Sprintf("%-7s %s  %s of %s tokens", name, p.bar(used.Tokens, limit.Tokens, colour), amount(used), amount(limit)))
}

// bar draws a share, and gives it in percent. Any share above zero shows.
func (p *textPage) bar(part, whole int64, colour term.Colour) string {
	const cells = 24
	whole = max(whole, 1)
	filled := int(min((part*cells+whole-1)/whole, cells))
	return p.Style.Paint(colour, strings.Repeat("█", filled)) + p.Style.Paint(term.Dim, strings.Repeat("░", cells-filled)) +
		fmt.Sprintf(" %3d%%", (part*100+whole/2)/whole)
}

func amount(a carry.Amount) string {
	if a.Estimated {
		return "~" + term.Count(a.Tokens)
	}
	return term.Count(a.Tokens)
}
