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

// Resume implements harness.Harness.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.Source.Archived {
		return harness.Command{}, &harness.CannotResumeError{Reason: "it is archived; bring it back with: codex unarchive " + target.ID}
	}
	return command(target, options, "resume", target.ID), nil
}

func command(target harness.Target, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "codex")
	c.Add(args...)
	if options.Dir != target.CWD { // or Codex asks which of the two to use
		c.Flag(options, options.Dir, "--cd", "-C")
	}
	if !options.Passes("--dangerously-bypass-approvals-and-sandbox", "--yolo", "--full-auto", "--approve-for-me") {
		sandbox, approval := policy(target.Mode, options.Permissions)
		c.Flag(options, sandbox, "--sandbox", "-s")
		c.Flag(options, approval, "--ask-for-approval", "-a")
	}
	c.Add(options.Args...)
	if options.Prompt != "" {
		c.Add("--", options.Prompt)
	}
	c.UseRoot(options.Env, rootVariable, target.Source.Root, defaultRoot)
	return c
}
