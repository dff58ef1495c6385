package cli

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/config"
	"skein/internal/doctor"
	"skein/internal/safetext"
	"skein/internal/term"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON, everything bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say where skein looked, what it found and what it skipped",
		Args:  needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := a.open()
			if err != nil {
				return err
			}
			report, err := doctor.Examine(cmd.Context(), c)
			if err != nil {
				return err
			}
			if asJSON {
				return a.JSON(report)
			}
			var page bytes.Buffer
			for _, h := range report.Harnesses {
				a.describeHarness(&page, h)
				a.describeSkipped(&page, h.Skipped, everything || !a.OutIsTerminal)
				page.WriteString("\n")
			}
			a.describeSetup(&page, report)
			_, err = page.WriteTo(a.Out)
			return err
		},
	}
	cmd.Flags().BoolVarP(&everything, "all", "a", false, "name every empty or duplicate file on a terminal too")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (a *app) describeHarness(page *bytes.Buffer, h doctor.HarnessReport) {
	installed := a.Style.Paint(term.Dim, "not installed")
	if h.Program != nil {
		installed = a.Style.Paint(term.Green, "installed") + " at " + a.path(*h.Program)
	}
	fmt.Fprintf(page, "%s  %s\n", a.Style.Paint(term.Bold, h.Title), installed)
	for _, store := range h.Stores {
		remark := ""
		if store.Extra {
			remark = " (from config)"
		}
		if !store.Exists {
			remark += " (does not exist)"
		}
		fmt.Fprintf(page, "  looked in  %s%s\n", a.path(store.Root), a.Style.Paint(term.Dim, remark))
	}
	found := []string{term.Plural(h.Sessions, "session")}
	if h.Archived > 0 {
		found = append(found, fmt.Sprintf("%d archived", h.Archived))
	}
	if h.Subagents > 0 {
		found = append(found, term.Plural(h.Subagents, "subagent transcript"))
	}
	fmt.Fprintf(page, "  found      %s\n", strings.Join(found, ", "))
	if h.Kept > 0 {
		fmt.Fprintf(page, "  kept       %s, %s of them only by skein\n", term.Plural(h.Kept, "session"), term.Count(int64(h.Rescued)))
	}
	if h.Expiring > 0 {
		colour := term.Plain
		if h.Due > 0 {
			colour = term.Yellow
		}
		due := fmt.Sprintf("%s due to be deleted, %s within a week", term.Plural(h.Expiring, "session"), term.Count(int64(h.Due)))
		fmt.Fprintf(page, "  not kept   %s; see skein keep\n", a.Style.Paint(colour, due))
	}
}

// describeSkipped lists what was skipped under its reason, faults first. A store
// normally holds hundreds of empty files, which would push the faults off a screen.
func (a *app) describeSkipped(page *bytes.Buffer, skipped []doctor.Skipped, everything bool) {
	const examples = 3
	slices.SortStableFunc(skipped, func(a, b doctor.Skipped) int { return strings.Compare(a.Path, b.Path) })
	byReason := map[string][]doctor.Skipped{}
	var faults, normal []string
	for _, s := range skipped {
		if byReason[s.Reason] = append(byReason[s.Reason], s); len(byReason[s.Reason]) > 1 {
			continue
		} else if s.Fault {
			faults = append(faults, s.Reason)
		} else {
			normal = append(normal, s.Reason)
		}
	}
	for i, reason := range append(faults, normal...) {
		colour := term.Plain
		if i < len(faults) {
			colour = term.Yellow
		}
		fmt.Fprintf(page, "  %s    %s (%d)\n", a.Style.Paint(colour, "skipped"), safetext.Line(reason), len(byReason[reason]))
		for n, s := range byReason[reason] {
			if n == examples && !s.Fault && !everything {
				fmt.Fprintf(page, "             %s\n", a.Style.Paint(term.Dim, fmt.Sprintf("and %d more (--all names them)", len(byReason[reason])-n)))
				break
			}
			where := a.path(s.Path)
			if s.Record != nil {
				where += ": " + safetext.Line(*s.Record)
			}
			fmt.Fprintf(page, "             %s\n", a.Style.Paint(term.Dim, where))
		}
	}
}

func (a *app) describeSetup(page *bytes.Buffer, report doctor.Report) {
	fmt.Fprintf(page, "%s  %s\n", a.Style.Paint(term.Bold, "skein"), buildVersion())
	a.describeTool(page, "tmux", report.Tmux, "start, agents, restore, lead and group")
	a.describeTool(page, "git", report.Git, "--worktree, lead and group")
	remark := ""
	if report.Config == nil {
		remark = " (none; the defaults hold)"
	}
	fmt.Fprintf(page, "  config     %s%s\n", a.path(config.Path(a.options.Env)), a.Style.Paint(term.Dim, remark))
	if report.Keep.All {
		fmt.Fprintf(page, "  keeping    every session, in %s\n", a.path(report.Keep.Dir))
	}
	if problem := report.Keep.Problem; problem != nil {
		fmt.Fprintf(page, "  keeping    %s\n", a.Style.Paint(term.Yellow, safetext.Line(*problem)))
	}
	if cache := report.Cache; cache != nil {
		fmt.Fprintf(page, "  cache      %s, %s\n", a.path(cache.Dir), term.Bytes(cache.Bytes))
		if cache.Problem != nil {
			fmt.Fprintf(page, "             %s\n", a.Style.Paint(term.Yellow, safetext.Line(*cache.Problem)))
		}
	}
}

func (a *app) describeTool(page *bytes.Buffer, name string, path *string, users string) {
	where := a.Style.Paint(term.Yellow, "not installed") + "; " + users + " need it"
	if path != nil {
		where = a.path(*path)
	}
	fmt.Fprintf(page, "  %-10s %s\n", name, where)
}
