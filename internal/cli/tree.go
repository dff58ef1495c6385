package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/core"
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
			page := textPage{app: a, core: c}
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
func (p *textPage) family(r *core.Relative, branch, trunk string) {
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
