package gemini

import (
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/session"
)

// Live implements harness.Harness. Gemini keeps no lock, so its command line is all there is.
func (Harness) Live(probe harness.Probe) []harness.Holder {
	return harness.Argv{
		Opens: []string{"--resume", "-r"}, Assigns: []string{"--session-id"},
		Commands: []string{"mcp", "extensions", "skills", "hooks", "--version", "--list-sessions"},
	}.Holders(probe.Processes)
}

// Level implements harness.Harness. Gemini records no mode, so it is taken to have asked.
func (Harness) Level(string) session.Permissions { return session.Ask }

// Resume implements harness.Harness.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.CWD != "" && options.Dir != target.CWD {
		return harness.Command{}, &harness.CannotResumeError{
			Reason: "Gemini finds a session only from the folder that it began in; to go on elsewhere, fork it with --dir",
		}
	}
	return command(target, options, "--resume", target.ID), nil
}

// command names the model and the approval mode, since Gemini restores neither.
func command(target harness.Target, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "gemini")
	c.Add(args...)
	c.Flag(options, target.Model, "--model", "-m")
	if !options.Passes("--yolo", "-y") {
		modes := [...]string{0: "default", session.ReadOnly: "plan", session.Ask: "default", session.Edit: "auto_edit", session.All: "yolo"}
		c.Flag(options, modes[options.Permissions], "--approval-mode")
	}
	c.Add(options.Args...)
	if options.Prompt != "" {
		c.Add("--prompt-interactive=" + options.Prompt)
	}
	c.UseRoot(options.Env, homeVariable, filepath.Dir(target.Source.Root), "~")
	return c
}
