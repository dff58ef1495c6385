package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// writePages writes the man page of a command and of those below it.
func writePages(cmd *cobra.Command, dir string) error {
	for _, child := range cmd.Commands() {
		if !child.IsAvailableCommand() {
			continue
		}
		if err := writePages(child, dir); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, pageName(cmd)+".1"), md2man.Render([]byte(markdown(cmd))), 0o644)
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// markdown is a command's page. cobra's own would spell "--host NAME" as "--host=[]".
func markdown(cmd *cobra.Command) string {
	var page strings.Builder
	section := func(title, text string) {
		if text != "" {
			fmt.Fprintf(&page, "# %s\n\n%s\n\n", title, text)
		}
	}
	fmt.Fprintf(&page, "%% %q \"1\" \"\" \"skein\" \"skein manual\"\n", strings.ToUpper(pageName(cmd)))
	section("NAME", pageName(cmd)+" - "+cmd.Short)
	section("SYNOPSIS", "**"+cmd.UseLine()+"**")
	section("DESCRIPTION", keepColumns(cmp.Or(cmd.Long, cmd.Short+".")))
	section("COMMANDS", commands(cmd))
	section("OPTIONS", options(cmd.LocalFlags())+options(cmd.InheritedFlags()))
	section("EXAMPLES", keepColumns(cmd.Example))
	if cmd.HasParent() {
		section("SEE ALSO", "**"+pageName(cmd.Parent())+"**(1)")
	}
	return page.String()
}

func commands(cmd *cobra.Command) (text string) {
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			text += fmt.Sprintf("**%s**(1)\n: %s\n\n", pageName(child), child.Short)
		}
	}
	return text
}

func options(flags *pflag.FlagSet) (text string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		if flag.Shorthand != "" {
			text += "**-" + flag.Shorthand + "**, "
		}
		if text += "**--" + flag.Name + "**"; value != "" {
			text += " *" + value + "*"
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		text += "\n: " + usage + "\n\n"
	})
	return text
}

// keepColumns makes a code block of the help's indented lines.
func keepColumns(help string) string {
	return strings.TrimPrefix(strings.ReplaceAll("\n"+help, "\n  ", "\n    "), "\n")
}
