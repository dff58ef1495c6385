package gemini

import (
	"cmp"
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/session"
)

// Level implements harness.Harness. Gemini records no mode, so it is taken to have asked.
func (Harness) Level(string) session.Permissions { return session.Ask }

// Start implements harness.Starter.
func (h Harness) Start(options harness.Options) (harness.Command, string, error) {
	id := options.NewID("--session-id", "--session-file", "--resume", "-r")
	var args []string
	if id != "" {
		args = append(args, "--session-id", id)
	}
	return command(h.Roots(options.Env)[0], options, args...), id, nil
}

// Resume implements harness.Harness. It names the model and the approval mode, since Gemini restores neither.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.CWD != "" && options.Dir != target.CWD {
		return harness.Command{}, &harness.CannotResumeError{
			Reason: "Gemini finds a session only from the folder that it began in; to go on elsewhere, fork it with --dir",
		}
	}
	options.Model, options.Permissions = cmp.Or(options.Model, target.Model), cmp.Or(options.Permissions, session.Ask)
	// Gemini 0.72 submits a prompt argument while the history still loads, and then drops that turn.
	prompt := options.Prompt
	options.Prompt = ""
	c := command(target.Source.Root, options, "--resume", target.ID)
	c.Typed = prompt
	return c, nil
}

func command(root string, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "gemini")
	c.Add(args...)
	c.Flag(options, options.Model, "--model", "-m")
	if !options.Passes("--yolo", "-y") {
		modes := [...]string{session.ReadOnly: "plan", session.Ask: "default", session.Edit: "auto_edit", session.All: "yolo"}
		c.Flag(options, modes[options.Permissions], "--approval-mode")
	}
	c.Add(options.Args...)
	if options.Prompt != "" {
		c.Add("--prompt-interactive=" + options.Prompt)
	}
	c.UseRoot(options.Env, homeVariable, filepath.Dir(root), "~")
	return c
}

// WideningFlags implements harness.Widenable.
func (Harness) WideningFlags() []string {
	return []string{"--yolo", "-y", "--approval-mode", "--allowed-tools"}
}

// StandingFlags implements harness.Configurable.
func (Harness) StandingFlags() harness.Flags {
	return harness.Flags{
		Switches: []string{"--sandbox", "-s", "--screen-reader"},
		Lists: []string{
			"--policy", "--admin-policy", "--allowed-mcp-server-names", "--allowed-tools", "--extensions", "-e",
			"--include-directories",
		},
	}
}
