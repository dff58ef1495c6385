package codex

import (
	"strings"

	"skein/internal/harness"
	"skein/internal/session"
)

// Level implements harness.Harness. A mode is a sandbox and an approval policy.
func (Harness) Level(mode string) session.Permissions {
	switch sandbox, approval := policy(mode, 0); {
	case sandbox == "danger-full-access":
		return session.All
	case sandbox == "workspace-write":
		return session.Edit
	case approval == "never":
		return session.ReadOnly
	}
	return session.Ask
}

func policy(recorded string, level session.Permissions) (sandbox, approval string) {
	switch level {
	case session.ReadOnly:
		return "read-only", "never"
	case session.Ask:
		return "read-only", "on-request"
	case session.Edit:
		return "workspace-write", "on-request"
	case session.All:
		return "danger-full-access", "never"
	}
	sandbox, approval, _ = strings.Cut(recorded, " ")
	// "untrusted" asked before nearly everything. Codex has dropped it, and a read-only sandbox does the same.
	if approval == "untrusted" || sandbox != "workspace-write" && sandbox != "danger-full-access" {
		sandbox = "read-only"
	}
	if approval != "never" {
		approval = "on-request"
	}
	return sandbox, approval
}

// Start implements harness.Starter. No flag chooses the id.
func (h Harness) Start(options harness.Options) (harness.Command, string, error) {
	c := command(h.Roots(options.Env)[0], options)
	if options.Permissions != 0 {
		permit(&c, "", options)
	}
	c.Finish(options)
	return c, "", nil
}

// Resume implements harness.Harness. Codex itself restores the model.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.Source.Superseded {
		return harness.Command{}, harness.RefuseOldFormat("Codex")
	}
	if target.Source.Archived {
		return harness.Command{}, &harness.CannotResumeError{Reason: "it is archived; bring it back with: codex unarchive " + target.ID}
	}
	c := command(target.Source.Root, options, "resume", target.ID)
	if options.Dir != target.CWD { // or Codex asks which of the two to use
		c.Flag(options, options.Dir, "--cd", "-C")
	}
	permit(&c, target.Mode, options)
	c.Finish(options)
	return c, nil
}

func permit(c *harness.Command, recorded string, options harness.Options) {
	if !options.Passes("--dangerously-bypass-approvals-and-sandbox", "--yolo", "--full-auto", "--approve-for-me") {
		sandbox, approval := policy(recorded, options.Permissions)
		c.Flag(options, sandbox, "--sandbox", "-s")
		c.Flag(options, approval, "--ask-for-approval", "-a")
	}
}

func command(root string, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "codex")
	c.Add(args...)
	c.Flag(options, options.Model, "--model", "-m")
	c.UseRoot(options.Env, rootVariable, root, defaultRoot)
	return c
}

// WideningFlags implements harness.Widenable.
func (Harness) WideningFlags() []string {
	return []string{"--dangerously-bypass-approvals-and-sandbox", "--yolo", "--full-auto", "--approve-for-me", "--sandbox", "-s", "--ask-for-approval", "-a"}
}

// StandingFlags implements harness.Configurable.
func (Harness) StandingFlags() harness.Flags {
	return harness.Flags{
		Switches: []string{"--oss", "--search", "--no-alt-screen", "--no-daemon", "--strict-config"},
		Single:   []string{"--config", "-c", "--enable", "--disable", "--local-provider", "--profile", "-p", "--add-dir"},
	}
}
