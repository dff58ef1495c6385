package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/hbollon/go-edlib"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skein/internal/harness/all"
)

// needs checks a command's arguments, before any "--", against their names. One in brackets is optional.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if cmd.Annotations[passesArgs] != "" {
			args, _ = splitAtDash(cmd, args)
		}
		switch given := len(args); {
		case given > len(names):
			return fmt.Errorf("%q is one argument too many; %s", args[len(names)], placeFor(cmd, args, len(names)))
		case given == len(names) || names[given][0] == '[':
			return nil
		case names[given] == "HARNESS":
			return fmt.Errorf("HARNESS is missing; use %s", strings.Join(all.Names(), ", "))
		default:
			return fmt.Errorf("%s is missing; usage: %s", names[given], cmd.UseLine())
		}
	}
}

// needsMore is needs for a command whose last argument may be repeated.
func needsMore(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		return needs(names...)(cmd, args[:min(len(args), len(names))])
	}
}

// placeFor says where the first argument past those allowed probably belongs.
func placeFor(cmd *cobra.Command, args []string, allowed int) string {
	if _, err := all.Find(args[allowed]); err == nil {
		for _, flag := range []string{"to", "harness"} {
			if cmd.Flags().Lookup(flag) != nil {
				return fmt.Sprintf("did you mean --%s %s?", flag, args[allowed])
			}
		}
	}
	switch {
	case allowed == 1 && strings.Contains(cmd.Use, "REF"):
		return "a REF of several words needs quotes: " + shellescape.Quote(strings.Join(args, " "))
	case allowed == 1 && cmd.Flags().Lookup("prompt") != nil:
		return "a prompt goes after --prompt, in quotes"
	}
	return "usage: " + cmd.UseLine()
}

// onlyCommands makes a command that merely holds others print its help.
func onlyCommands(cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = noSuchCommand, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}

// noSuchCommand refuses the words that are left once every command's name was taken off.
func noSuchCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, child := range cmd.Commands() {
		if slices.Contains(child.SuggestFor, args[0]) {
			return fmt.Errorf("%q is not a command; did you mean %s?", args[0], child.CommandPath())
		} else if !child.Hidden {
			names = append(names, child.Name())
		}
	}
	switch near := nearest(args[0], names); {
	case near != "":
		return fmt.Errorf("%q is not a command; did you mean %s %s?", args[0], cmd.CommandPath(), near)
	case cmd.HasParent():
		return fmt.Errorf("%s has no command %q; use %s", cmd.Name(), args[0], strings.Join(names, ", "))
	}
	return fmt.Errorf("%q is not a command; see skein --help, or search with: skein search %s", args[0], shellescape.QuoteCommand(args))
}

// nearest returns the name that a word is a slip for, or the start of, or "".
func nearest(word string, names []string) (best string) {
	fewest := 2 + min(len(word)/7, 1)
	for _, name := range names {
		edits := edlib.OSADamerauLevenshteinDistance(strings.ToLower(word), name)
		if len(word) >= 3 && strings.HasPrefix(name, word) {
			edits = min(edits, 1)
		}
		if edits < fewest {
			best, fewest = name, edits
		}
	}
	return best
}

// explainFlagError puts pflag's complaints in a person's words, with the way out.
func (a *app) explainFlagError(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 { // the flag is for the command that was mistyped
		return noSuchCommand(cmd, words)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag, cause := invalid.GetFlag(), invalid.Unwrap()
		if _, unparsed := errors.AsType[*strconv.NumError](cause); !unparsed {
			return fmt.Errorf("--%s: %w", flag.Name, cause)
		}
		wanted := map[string]string{"bool": "true or false", "float64": "a number"}[flag.Value.Type()]
		if wanted == "" {
			wanted = "a whole number"
		}
		return fmt.Errorf("--%s takes %s, not %q", flag.Name, wanted, invalid.GetValue())
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		value, _ := pflag.UnquoteUsage(bare.GetFlag())
		return fmt.Errorf("--%s needs a value: --%[1]s %s", bare.GetFlag().Name, value)
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := a.typedFlag(unknown)
		return fmt.Errorf("%s is not a flag of %s; %s", typed, cmd.CommandPath(), meantBy(cmd, typed))
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// typedFlag returns an unknown flag whole. Of -limit, pflag names only what follows the known -l.
func (a *app) typedFlag(unknown *pflag.NotExistError) string {
	rest := unknown.GetSpecifiedShortnames()
	if rest == "" {
		return "--" + unknown.GetSpecifiedName()
	}
	for _, arg := range a.args {
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, rest) {
			return arg
		}
	}
	return "-" + rest
}

// meantBy guesses what an unknown flag was typed for.
func meantBy(cmd *cobra.Command, typed string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(typed, "-"), "=")
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, flag.Name)
		}
	})
	if twin := map[string]string{"dir": "cwd", "cwd": "dir"}[name]; slices.Contains(names, twin) {
		name = twin
	}
	help := "see " + cmd.CommandPath() + " --help"
	list, _, _ := cmd.Root().Find([]string{"list"})
	listFlag, _ := flagNamed(list.Flags(), typed)
	switch near := nearest(name, names); {
	case !cmd.HasParent() && listFlag != nil:
		return "did you mean skein list " + typed + "?"
	case near != "":
		return "did you mean --" + near + "?"
	case cmd.Annotations[passesArgs] != "":
		return "if it is the agent CLI's, put -- before it, or " + help
	case slices.ContainsFunc([]string{"TEXT", "NAME", "QUERY", "ADVICE"}, func(word string) bool { return strings.Contains(cmd.Use, word) }):
		return "if it is text, put -- before it, or " + help
	}
	return help
}
