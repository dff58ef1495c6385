package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skein/internal/term"
)

const widestHelp = 100

// helpCommand stands in for cobra's, which answers an unknown topic with success.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Describe a command",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, err := cmd.Root().Find(args)
			if err != nil {
				return err
			} else if len(rest) > 0 && topic.HasSubCommands() {
				return noSuchCommand(topic, rest)
			}
			topic.InitDefaultHelpFlag()
			topic.InitDefaultVersionFlag()
			return topic.Help()
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
			topic, _, _ := cmd.Root().Find(args)
			for _, child := range topic.Commands() {
				if child.IsAvailableCommand() {
					offers = append(offers, cobra.CompletionWithDesc(child.Name(), child.Short))
				}
			}
			return offers, cobra.ShellCompDirectiveNoFileComp
		},
	}
}

// printHelp is cobra's help, fitted to the terminal. What is indented is for copying, and stays whole.
func (a *app) printHelp(cmd *cobra.Command, _ []string) {
	width := min(a.Width, widestHelp)
	var lines []string
	for paragraph := range strings.SplitSeq(strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short)), "\n\n") {
		if paragraph != strings.TrimSpace(paragraph) {
			lines = append(lines, paragraph, "")
		} else {
			lines = append(append(lines, wrapWords(paragraph, width)...), "")
		}
	}
	for line := range strings.Lines(cmd.UsageString()) {
		lines = append(lines, hangLastColumn(strings.TrimRight(line, "\n"), width)...)
	}
	fmt.Fprintln(a.Out, strings.Join(lines, "\n"))
}

// hangLastColumn wraps the description of a flag or a command within its column.
func hangLastColumn(line string, width int) []string {
	const narrowest = 24
	column := strings.LastIndex(line, "  ") + 2
	if column <= 2 || width-column < narrowest {
		return []string{line}
	}
	lines, lead := wrapWords(line[column:], width-column), line[:column]
	for i := range lines {
		lines[i], lead = lead+lines[i], strings.Repeat(" ", column)
	}
	return lines
}

// wrapWords fills lines and, unlike term.Wrap alone, never parts a flag at its hyphens.
func wrapWords(text string, width int) []string {
	const unbreakable = "\u2011"
	lines := term.Wrap(strings.NewReplacer("\n", " ", "-", unbreakable).Replace(text), width)
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], unbreakable, "-")
	}
	return lines
}
