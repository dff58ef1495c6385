package cli

import (
	"io"

	"github.com/spf13/cobra"

	"skein/internal/export"
)

func (a *app) exportCommand() *cobra.Command {
	var formatName, path string
	var branches, force, asJSON bool
	cmd := &cobra.Command{
		Use:               "export REF",
		Short:             "Write a conversation as Markdown, JSON or one HTML page",
		Example:           "  skein export 3f9a -o retries.html\n  skein export . --format json | jq '.entries[].role'",
		Args:              needs("REF"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			if asJSON {
				formatName = "json"
			}
			if path == "-" {
				path = ""
			}
			format, err := export.Choose(formatName, path)
			if err != nil {
				return err
			}
			c, conversation, err := a.read(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			defer a.warnOfDamage(conversation)
			a.EndProgress()
			write := func(out io.Writer) error { return format.Write(cmd.Context(), out, c.View, conversation, branches) }
			if path == "" {
				return write(a.Out)
			}
			if err = export.Save(c, path, force, write); err == nil {
				a.Hint("Wrote %s", path)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&formatName, "format", "", "write `FORMAT`: md, json or html (default: by FILE's extension, else md)")
	flags.StringVarP(&path, "output", "o", "", "write to `FILE`, which only you can read")
	flags.BoolVar(&force, "force", false, "replace FILE if it exists")
	branchesFlag(cmd, &branches)
	jsonFlag(cmd, &asJSON)
	keepApart(cmd, "format", "json")
	completeFlag(cmd, "format", "md", "json", "html")
	completePath(cmd, "output", cobra.ShellCompDirectiveDefault)
	return cmd
}
