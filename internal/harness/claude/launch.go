package claude

import (
	"skein/internal/harness"
	"skein/internal/session"
)

// Level implements harness.Harness.
func (Harness) Level(mode string) session.Permissions {
	switch mode {
	case "plan":
		return session.ReadOnly
	case "acceptEdits", "auto":
		return session.Edit
	case "bypassPermissions":
		return session.All
	}
	return session.Ask
}

// permissionMode always names a mode, since Claude Code's own default may be
// wider than the session's was.
func permissionMode(recorded string, level session.Permissions) string {
	if level != 0 {
		return [...]string{session.ReadOnly: "plan", session.Ask: "default", session.Edit: "acceptEdits", session.All: "bypassPermissions"}[level]
	}
	switch recorded {
	case "plan", "acceptEdits", "auto", "bypassPermissions", "dontAsk":
		return recorded
	}
	return "default"
}

// Resume implements harness.Harness.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	return command(target, options, "--resume", target.ID), nil
}

func command(target harness.Target, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "claude")
	c.Add(args...)
	if !options.Passes("--dangerously-skip-permissions") {
		c.Flag(options, permissionMode(target.Mode, options.Permissions), "--permission-mode")
	}
	c.Add(options.Args...)
	if options.Prompt != "" {
		c.Add("--", options.Prompt)
	}
	c.UseRoot(options.Env, rootVariable, target.Source.Root, defaultRoot)
	// Started from inside another Claude Code, it would record its prompts as a child's.
	for _, name := range []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID"} {
		if options.Env.Get(name) != "" {
			c.Unset = append(c.Unset, name)
		}
	}
	return c
}
