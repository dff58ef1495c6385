package copilot

import (
	"skein/internal/harness"
	"skein/internal/session"
)

const (
	modeAsk      = "ask"
	modeAllowAll = "allow-all"
)

// Level implements harness.Harness.
func (Harness) Level(mode string) session.Permissions {
	if mode == modeAllowAll {
		return session.All
	}
	return session.Ask
}

// Start implements harness.Starter.
func (h Harness) Start(options harness.Options) (harness.Command, string, error) {
	id := options.NewID("--session-id", "--resume", "-r", "--continue")
	var args []string
	if id != "" {
		args = append(args, "--session-id="+id)
	}
	return command(h.Roots(options.Env)[0], options, args...), id, nil
}

// Resume implements harness.Harness. Copilot itself restores the model and --allow-all.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.Source.Superseded {
		return harness.Command{}, harness.RefuseOldFormat("Copilot")
	}
	if target.Mode == modeAllowAll && options.Permissions != 0 && options.Permissions != session.All {
		return harness.Command{}, &harness.CannotResumeError{Reason: "Copilot would restore its --allow-all; fork it with these permissions, or turn that off inside it with /allow-all off"}
	}
	args := []string{"--resume=" + target.ID}
	if options.Dir != target.CWD && options.Dir != "" && !options.Passes("-C") { // or Copilot moves to the recorded folder
		args = append(args, "-C", options.Dir)
	}
	return command(target.Source.Root, options, args...), nil
}

func command(root string, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "copilot")
	c.Add(args...)
	c.Flag(options, options.Model, "--model")
	switch options.Permissions {
	case session.ReadOnly:
		c.Add("--deny-tool=write", "--deny-tool=shell")
	case session.Edit:
		c.Add("--allow-tool=write")
	case session.All:
		c.Add("--allow-all")
	}
	c.Add(options.Args...)
	if options.Prompt != "" {
		c.Add("--interactive=" + options.Prompt)
	}
	c.UseRoot(options.Env, rootVariable, root, defaultRoot)
	return c
}

// WideningFlags implements harness.Widenable.
func (Harness) WideningFlags() []string {
	return []string{"--allow-all", "--yolo", "--allow-all-tools", "--allow-all-paths", "--allow-all-urls", "--allow-tool", "--assisted-approval"}
}

// StandingFlags implements harness.Configurable.
func (Harness) StandingFlags() harness.Flags {
	return harness.Flags{
		Switches: []string{
			"--disable-builtin-mcps", "--disallow-temp-dir", "--experimental", "--no-ask-user", "--no-custom-instructions",
			"--no-remote", "--screen-reader",
		},
		Single: []string{
			"--add-dir", "--additional-mcp-config", "--agent", "--context", "--disable-mcp-server", "--enable-mcp-server",
			"--plugin-dir", "--reasoning-effort",
		},
		Lists: []string{
			"--allow-tool", "--deny-tool", "--available-tools", "--excluded-tools", "--allow-url", "--deny-url",
			"--secret-env-vars",
		},
	}
}
