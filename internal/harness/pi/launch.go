package pi

import (
	"os"
	"strings"

	"skein/internal/harness"
	"skein/internal/session"
)

// Level implements harness.Harness. pi never asks.
func (Harness) Level(string) session.Permissions { return session.All }

// Start implements harness.Starter.
func (Harness) Start(options harness.Options) (harness.Command, string, error) {
	id := options.NewID("--session-id", "--session", "--resume", "-r", "--continue", "-c")
	var args []string
	if id != "" {
		args = append(args, "--session-id", id)
	}
	c, err := command(options, args...)
	return c, id, err
}

// Resume implements harness.Harness. By path, pi opens a session from any folder and store.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	// Only when the folder is gone does pi offer to go on in the current one.
	if _, err := os.Stat(target.CWD); err == nil && options.Dir != target.CWD {
		return harness.Command{}, &harness.CannotResumeError{
			Reason: "pi always works in the folder that a session began in; to go on elsewhere, fork it with --dir",
		}
	}
	return command(options, "--session", target.Source.Path)
}

func command(options harness.Options, args ...string) (harness.Command, error) {
	c := harness.NewCommand(options, "pi")
	c.Add(args...)
	c.Flag(options, options.Model, "--model")
	switch options.Permissions {
	case session.ReadOnly:
		c.Flag(options, "read,grep,find,ls", "--tools")
	case session.Ask, session.Edit:
		return c, &harness.UnsupportedError{Harness: "pi", Level: options.Permissions}
	}
	if strings.HasPrefix(options.Prompt, "@") { // it would be read as a file, even after --
		options.Prompt = " " + options.Prompt
	}
	c.Finish(options)
	return c, nil
}

// WideningFlags implements harness.Widenable.
func (Harness) WideningFlags() []string {
	return []string{"--tools", "-t"}
}

// StandingFlags implements harness.Configurable.
func (Harness) StandingFlags() harness.Flags {
	return harness.Flags{
		Switches: []string{
			"--no-tools", "-nt", "--no-builtin-tools", "-nbt", "--no-extensions", "-ne", "--no-mcp", "--no-skills", "-ns",
			"--no-context-files", "-nc", "--no-approve", "-na", "--offline",
		},
		Single: []string{
			"--system-prompt", "--append-system-prompt", "--models", "--tools", "-t", "--exclude-tools", "-xt", "--extension",
			"-e", "--skill", "--prompt-template", "--theme", "--use-theme", "--tui-mode",
		},
	}
}
