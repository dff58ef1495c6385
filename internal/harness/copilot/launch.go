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

// Resume implements harness.Harness. Copilot itself restores the model and --allow-all.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.Source.Superseded {
		return harness.Command{}, &harness.CannotResumeError{Reason: "Copilot no longer opens sessions of its format"}
	}
	if target.Mode == modeAllowAll && options.Permissions != 0 && options.Permissions != session.All {
		return harness.Command{}, &harness.CannotResumeError{Reason: "Copilot would restore its --allow-all; turn that off inside it with /allow-all off"}
	}
	return command(target, options, "--resume="+target.ID), nil
}

func command(target harness.Target, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "copilot")
	c.Add(args...)
	if options.Dir != target.CWD { // or Copilot moves to the recorded folder
		c.Flag(options, options.Dir, "-C")
	}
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
	c.UseRoot(options.Env, rootVariable, target.Source.Root, defaultRoot)
	return c
}
