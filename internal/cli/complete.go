package cli

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"skein/internal/search"
	"skein/internal/term"
)

// completeRef completes a command whose first argument is a REF.
func (a *app) completeRef(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.offerRefs(cmd, args, typed)
}

// offerRefs offers the newest sessions whose id starts as typed, each with its title.
func (a *app) offerRefs(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	a.options.Progress = nil // the shell owns the screen
	c, err := a.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	prefix := typed[:strings.LastIndexByte(typed, ':')+1]
	sessions, err := c.Completions(cmd.Context(), typed)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var offers []cobra.Completion
	for _, s := range sessions {
		id := s.ShortID
		if len(prefix)+len(id) < len(typed) {
			id = s.ID
		}
		if isPlainWord(id) {
			about := s.Harness.Info().Program + " · " + term.Fit(c.View.Title(s), 70)
			offers = append(offers, cobra.CompletionWithDesc(prefix+id, about))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeQuery offers filters and their values. search parses its own flags, so it must complete their values too.
func completeQuery(cmd *cobra.Command, args []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		if flag, inline := flagNamed(cmd.Flags(), args[len(args)-1]); flag != nil && !inline {
			if values, ok := cmd.GetFlagCompletionFunc(flag.Name); ok {
				return values(cmd, nil, typed)
			}
		}
	}
	if name, _, isFilter := strings.Cut(typed, ":"); isFilter {
		var values []string
		if name == "in" {
			values = []string{"prompt", "reply", "tool"}
		} else if offer, ok := cmd.GetFlagCompletionFunc(name); ok && slices.Contains(search.FilterNames(), name) {
			values, _ = offer(cmd, nil, "")
		}
		for _, value := range values {
			offers = append(offers, name+":"+value)
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
	for _, name := range append(search.FilterNames(), "in") {
		if typed != "" && strings.HasPrefix(name, typed) {
			offers = append(offers, name+":")
		}
	}
	if len(offers) == 0 { // a flag's name is followed by a space
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	completeWith(cmd, flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func completePath(cmd *cobra.Command, flag string, which cobra.ShellCompDirective) {
	completeWith(cmd, flag, cobra.FixedCompletions(nil, which))
}

func completeWith(cmd *cobra.Command, flag string, offer cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(flag, offer) // fails only for an unknown flag
}

// isPlainWord reports whether a completion can go on a command line as it is. Not every shell's script quotes one.
func isPlainWord(text string) bool {
	return shellescape.Quote(text) == text && !strings.HasPrefix(text, "-")
}

func (a *app) completeGroup(cmd *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	if groups, _ := a.groups(cmd.Context()); len(args) == 0 {
		for _, g := range groups {
			offers = append(offers, cobra.CompletionWithDesc(g.ID, fmt.Sprintf("%s %s in %s", g.State, g.Kind, a.path(g.Dir))))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *app) completeWork(cmd *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	groups, _ := a.groups(cmd.Context())
	for _, g := range groups {
		if g.Orchestrated() && len(args) == 0 {
			offers = append(offers, cobra.CompletionWithDesc(g.ID, orEmpty(g.Integration)))
		}
		for _, d := range g.Delegates {
			switch {
			case d.Branch == nil || len(args) > 0:
			case isPlainWord(orEmpty(d.Name)):
				offers = append(offers, cobra.CompletionWithDesc(*d.Name, *d.Branch))
			default:
				offers = append(offers, cobra.CompletionWithDesc(*d.Branch, orEmpty(d.Name)))
			}
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
