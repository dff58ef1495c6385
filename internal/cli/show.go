package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/term"
)

func (a *app) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "show REF",
		SuggestFor:        []string{"info"},
		Short:             "Describe a session",
		Example:           "  skein show 3f9a\n  skein show codex:0199 --json",
		Args:              needs("REF"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, ref, err := a.resolve(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			details, err := c.Show(cmd.Context(), ref.Session)
			if err != nil {
				return err
			}
			if problem := c.StoreProblem(); problem != nil {
				a.Warn(problem.Error())
			}
			if asJSON {
				return a.JSON(details)
			}
			page := textPage{app: a, core: c}
			page.write(details.Session, details)
			_, err = fmt.Fprint(a.Out, page.text.String())
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (p *textPage) write(s *catalog.Session, d core.Details) {
	p.line(p.Style.Paint(term.Bold, heading(p.core.View, s)))
	p.line("")
	p.field("Session", p.Style.Paint(term.Yellow, safetext.Line(s.Ref())))
	p.field("Host", p.Style.Paint(term.Cyan, safetext.Line(p.core.View.Host)))
	p.field("State", p.state(s))
	folder := p.Style.Paint(term.Blue, cmp.Or(safetext.Line(p.core.View.Folder(s.CWD)), "unknown"))
	if d.FolderGone {
		folder += p.Style.Paint(term.Yellow, " (gone; resume with --dir)")
	}
	p.field("Folder", folder)
	p.field("Branch", safetext.Line(s.Summary().Branch))
	p.field("Model", safetext.Line(s.Summary().Model))
	p.field("Permissions", d.Permissions.String())
	p.parent(s)
	p.field("Started", p.moment(s.Started()))
	p.field("Last human", p.moment(s.LastPrompt()))
	p.field("Last active", p.moment(s.LastActive))
	p.field("Prompts", term.Count(int64(d.Prompts)))
	if t := d.Tokens; t != nil {
		p.field("Tokens", fmt.Sprintf("%s in, %s out, %s cached", term.Count(t.Input), term.Count(t.Output), term.Count(t.CacheRead+t.CacheWrite)))
	}
	p.retention(s, d.Retention)
	p.kinAndNotes(d)
	p.heading("Files edited", len(d.Files))
	for _, file := range d.Files {
		if session.Within(file, s.CWD) && s.CWD != "" {
			file = strings.TrimLeft(file[min(len(s.CWD), len(file)):], `/\`)
		}
		p.line("  " + safetext.Line(file))
	}
	p.heading("Recent prompts", len(d.Recent))
	for _, prompt := range d.Recent {
		p.line(fmt.Sprintf("  %s  %s", p.Style.Paint(term.Dim, fmt.Sprintf("%4s", term.Age(prompt.Time, p.core.Now))), safetext.Line(prompt.Text)))
	}
	p.heading("Resume", 1)
	if d.Unresumable != nil {
		d.ResumeLine = safetext.Line(d.Unresumable.Error())
	}
	p.text.WriteString("  " + d.ResumeLine + "\n") // never cut: it is for copying
}

func (p *textPage) state(s *catalog.Session) string {
	cell := stateCell(s)
	text := p.Style.Paint(cell.Colour, cell.Text)
	if s.PID != 0 {
		text += fmt.Sprintf(" (process %d)", s.PID)
	}
	if s.Archived {
		text += ", archived"
	}
	return text
}

func (p *textPage) moment(at time.Time) string {
	if at.IsZero() {
		return ""
	} else if !p.OutIsTerminal {
		return at.Format(time.RFC3339)
	}
	return at.Local().Format("2006-01-02 15:04") + p.Style.Paint(term.Dim, " ("+term.Ago(at, p.core.Now)+")")
}

func (p *textPage) parent(s *catalog.Session) {
	if s.Parent != nil {
		p.field("Parent", p.mention(s.Parent))
	}
	p.field("Origin", p.core.Descent(s))
}

func (p *textPage) kinAndNotes(d core.Details) {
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

// retention adds what show says of a session's deletion.
func (p *textPage) retention(s *catalog.Session, r core.Retention) {
	title := s.Harness.Info().Title
	switch {
	case r.Rescued:
		p.field("Kept", p.Style.Paint(term.Green, "yes")+"; "+title+" has deleted it, and resume puts it back")
	case r.Kept:
		p.field("Kept", p.Style.Paint(term.Green, "yes"))
	case !r.Expiry.IsZero():
		colour := term.Plain
		if r.Due {
			colour = term.Yellow
		}
		remedy := "skein keep " + s.ShortID
		if host := p.core.View.Host; host != "" {
			remedy += " on " + host
		}
		p.field("Deletion", p.Style.Paint(colour, "due "+r.When(p.core.Now))+p.Style.Paint(term.Dim, "; "+safetext.Line(remedy)+" protects it"))
	}
}
