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

// Start implements harness.Starter.
func (h Harness) Start(options harness.Options) (harness.Command, string, error) {
	id := options.NewID("--session-id", "--resume", "-r", "--continue", "-c")
	c := command(h.Roots(options.Env)[0], options)
	c.Flag(options, id, "--session-id")
	if options.Permissions != 0 {
		permit(&c, "", options)
	}
	c.Finish(options)
	return c, id, nil
}

// Resume implements harness.Harness. Claude Code itself restores the model.
func (Harness) Resume(target harness.Target, options harness.Options) (harness.Command, error) {
	if target.Source.Superseded {
		return harness.Command{}, &harness.CannotResumeError{Reason: "Claude Code has set its transcript aside; skein fork continues it"}
	}
	c := command(target.Source.Root, options, "--resume", target.ID)
	permit(&c, target.Mode, options)
	c.Finish(options)
	return c, nil
}

func permit(c *harness.Command, recorded string, options harness.Options) {
	if !options.Passes("--dangerously-skip-permissions") {
		c.Flag(options, permissionMode(recorded, options.Permissions), "--permission-mode")
	}
}

func command(root string, options harness.Options, args ...string) harness.Command {
	c := harness.NewCommand(options, "claude")
	c.Add(args...)
	c.Flag(options, options.Model, "--model")
	c.UseRoot(options.Env, rootVariable, root, defaultRoot)
	// Started from inside another Claude Code, it would record its prompts as a child's.
	for _, name := range []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID"} {
		if options.Env.Get(name) != "" {
			c.Unset = append(c.Unset, name)
		}
	}
	return c
}

// WideningFlags implements harness.Widenable.
func (Harness) WideningFlags() []string {
	return []string{"--dangerously-skip-permissions", "--allow-dangerously-skip-permissions", "--permission-mode", "--allowedTools", "--allowed-tools"}
}

// StandingFlags implements harness.Configurable.
func (Harness) StandingFlags() harness.Flags {
	return harness.Flags{
		Switches: []string{
			"--bare", "--chrome", "--no-chrome", "--ide", "--disable-slash-commands", "--restricted", "--safe-mode",
			"--strict-mcp-config", "--verbose", "--ax-screen-reader",
		},
		Single: []string{
			"--agent", "--agents", "--append-system-prompt", "--append-system-prompt-file", "--system-prompt",
			"--system-prompt-file", "--autocompact", "--effort", "--fallback-model", "--plugin-dir", "--setting-sources",
			"--settings",
		},
		Lists: []string{
			"--add-dir", "--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools", "--tools",
			"--mcp-config", "--betas",
		},
	}
}
