package cli

import (
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"skein/internal/term"
)

// completeRef offers the newest sessions whose id starts as typed, each with its title.
func (a *app) completeRef(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	if len(args) > 0 {
		return nil, directive
	}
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
	return offers, directive
}

func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
}

// isPlainWord reports whether a completion can go on a command line as it is. Not every shell's script quotes one.
func isPlainWord(text string) bool {
	return shellescape.Quote(text) == text && !strings.HasPrefix(text, "-")
}
