package opensre

import (
	"skein/internal/harness"
	"skein/internal/session"
)

// Level implements harness.Harness.
func (Harness) Level(string) session.Permissions { return session.Ask }

// Start implements harness.Starter. OpenSRE mints the id.
func (h Harness) Start(options harness.Options) (harness.Command, string, error) {
	c, err := command(h.Roots(options.Env)[0], options)
	return c, "", err
}

// Resume implements harness.Harness.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	return command(target.Source.Root, options, "--resume", target.ID)
}

func command(root string, options harness.Options, args ...string) (harness.Command, error) {
	c := harness.NewCommand(options, "opensre")
	switch {
	case options.Prompt != "":
		return c, &harness.CannotResumeError{Reason: "OpenSRE takes no prompt on its command line; leave out --prompt"}
	case options.Model != "":
		return c, &harness.CannotResumeError{Reason: "OpenSRE takes no model on its command line; leave out --model"}
	case options.Permissions == session.ReadOnly:
		return c, &harness.UnsupportedError{Harness: "OpenSRE", Level: options.Permissions}
	}
	c.Add(args...)
	c.Add(options.Args...)
	c.UseRoot(options.Env, rootVariable, root, defaultRoot)
	return c, nil
}
