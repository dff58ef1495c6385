package opencode

import (
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/osenv"
	"skein/internal/session"
)

// Level implements harness.Harness. The mode is the agent; only plan is held back by default.
func (Harness) Level(mode string) session.Permissions {
	if mode == "plan" {
		return session.ReadOnly
	}
	return session.Edit
}

// Start implements harness.Starter. OpenCode mints the id at the first prompt.
func (Harness) Start(options harness.Options) (harness.Command, string, error) {
	c := command(options)
	if options.Prompt != "" {
		c.Add("--prompt=" + options.Prompt)
	}
	return c, "", nil
}

// Resume implements harness.Harness. OpenCode itself restores the model.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.Source.Superseded {
		return harness.Command{}, harness.RefuseOldFormat("OpenCode")
	}
	c := command(options, "--session", target.ID)
	switch {
	case options.Permissions == 0 && target.Mode != "build":
		c.Flag(options, target.Mode, "--agent")
	case options.Permissions > session.ReadOnly && target.Mode == "plan": // or OpenCode stays with it
		c.Flag(options, "build", "--agent")
	}
	if options.Prompt != "" { // the full screen ignores a prompt when it opens a session
		c.Typed, c.Untyped = options.Prompt, []string{"--mini", "--prompt=" + options.Prompt}
	}
	useDatabase(&c, options.Env, target.Source.Path)
	return c, nil
}

// useDatabase makes OpenCode open a database. "" leaves the choice to it.
func useDatabase(c *harness.Command, env osenv.Env, path string) {
	if path != "" {
		c.UseRoot(env, databaseVariable, path, filepath.Join("~", ".local", "share", "opencode", defaultDatabase))
	}
}

func command(options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "opencode")
	c.Add(args...)
	c.Flag(options, options.Model, "--model", "-m")
	if rules := [...]string{
		session.ReadOnly: `{"edit":"deny","bash":"deny"}`,
		session.Ask:      `{"edit":"ask","bash":"ask"}`,
		session.Edit:     `{"edit":"allow","bash":"ask"}`,
		session.All:      `{"*":"allow"}`,
	}[options.Permissions]; rules != "" {
		c.Set = append(c.Set, permissionVariable+"="+rules)
	}
	c.Add(options.Args...)
	return c
}

// WideningFlags implements harness.Widenable.
func (Harness) WideningFlags() []string {
	return []string{"--agent", "--auto"}
}

// StandingFlags implements harness.Configurable.
func (Harness) StandingFlags() harness.Flags {
	return harness.Flags{
		Switches: []string{"--pure", "--mini"},
		Single:   []string{"--log-level"},
	}
}
