package cli

import "github.com/spf13/cobra"

// addCompletion makes cobra's command early, so that it can refuse an unknown shell.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"})
	onlyCommands(cmd).Short = "Print a shell's script for Tab completion"
	cmd.Long = `Print a shell's script for Tab completion. To load it, add a line to a file:

  ~/.bashrc                    source <(skein completion bash)
  ~/.zshrc, after compinit     source <(skein completion zsh)
  ~/.config/fish/config.fish   skein completion fish | source

bash needs the bash-completion package.`
}
