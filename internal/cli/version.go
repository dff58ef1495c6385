package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set when a release is built.
var version string

func versionCommand() *cobra.Command {
	return &cobra.Command{Use: "version", Hidden: true, Args: needs(), Run: func(cmd *cobra.Command, _ []string) {
		cmd.Println("skein version", buildVersion())
	}}
}

// buildVersion is a release's tag, else what Go stamped from git, else "(devel)".
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "" {
		return info.Main.Version
	}
	return version
}
