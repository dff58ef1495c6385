package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/term"
)

func (a *app) treeCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "tree [REF]",
		Short:             "Draw a session's family of forks and carries, or every family",
		Example:           "  skein tree\n  skein tree 3f9a --json",
		Args:              needs("[REF]"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.open()
			var ref core.Ref
			if len(args) > 0 {
				c, ref, err = a.resolve(cmd.Context(), args[0])
			}
			if err != nil {
				return err
			}
			families, err := c.Tree(cmd.Context(), ref.Session)
			if err != nil {
				return err
			}
			defer a.warnAll(c.Warnings())
			page := showPage{app: a, core: c}
			var members []*core.Relative
			for i, family := range families {
				if i > 0 {
					page.line("")
				}
				page.family(family, "", "")
				members = append(members, family.Flatten()...)
			}
			if asJSON {
				return term.JSONArray(a.Streams, members, c.View.RelativeJSON)
			} else if len(families) == 0 {
				a.Hint("No session has been forked or carried. Try: skein fork REF")
			}
			_, err = fmt.Fprint(a.Out, page.text.String())
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// family draws a member after its branch, and what is below it after its trunk.
func (p *showPage) family(r *core.Relative, branch, trunk string) {
	p.line(p.Style.Paint(term.Dim, branch) + p.mention(r.Session))
	if descent := p.core.Descent(r.Session); descent != "" {
		p.line(p.Style.Paint(term.Dim, trunk+"↳ "+descent))
	}
	for i, child := range r.Children {
		if i < len(r.Children)-1 {
			p.family(child, trunk+"├─ ", trunk+"│  ")
		} else {
			p.family(child, trunk+"└─ ", trunk+"   ")
		}
	}
}

// mention names a session on one line.
func (a *app) mention(s *catalog.Session) string {
	return strings.Join([]string{
		a.Style.Paint(term.Magenta, s.Harness.Info().Program), a.Style.Paint(term.Yellow, safetext.Line(s.ShortID)), heading(a.options.View, s),
	}, "  ")
}

// heading is a session's title, after the person's name for it.
func heading(view core.View, s *catalog.Session) string {
	if name := view.Name(s); name != "" {
		return name + " · " + view.Title(s)
	}
	return view.Title(s)
}

// noteMark tells how many notes a session has: nothing for none, and "?" if that cannot be read.
func noteMark(s *catalog.Session) string {
	switch count := core.NoteCount(s); {
	case count == nil:
		return "[? notes] "
	case *count == 0:
		return ""
	default:
		return "[" + term.Plural(*count, "note") + "] "
	}
}

func (p *showPage) kinAndNotes(d core.Details) {
	p.heading("Children", len(d.Offspring))
	for _, child := range d.Offspring {
		p.line("  " + p.mention(child) + p.Style.Paint(term.Dim, "  ("+string(core.Kind(child))+")"))
	}
	p.heading("Notes", len(d.Notes))
	p.text.WriteString(p.noteLines(p.core, d.Notes, false))
	if d.Notes == nil {
		p.heading("Notes", 1)
		p.line("  unknown")
	}
}

func (p *showPage) parent(s *catalog.Session) {
	if s.Parent != nil {
		p.field("Parent", p.mention(s.Parent))
	}
	p.field("Origin", p.core.Descent(s))
}
