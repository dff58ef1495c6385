package harness

import (
	"path/filepath"
	"slices"

	"skein/internal/osenv"
	"skein/internal/safefile"
	"skein/internal/session"
)

// Equipment is what one launch adds to a CLI. The person's own settings, hooks and
// servers stay in force, and none of their files is edited.
type Equipment struct {
	// Hook runs at each change of state, with one more argument, the event, and a payload on standard
	// input; Equipper.Signal reads the two. It must print nothing, exit 0 and be quick.
	Hook []string
	// Server is a stdio MCP server, named ServerName, whose tools need no approval. Like the hook,
	// it gets the launch's whole environment, so an identity belongs in Command.Set.
	Server []string
	// Briefing reaches the model as instructions, in a resumed session too.
	Briefing string
	// NoSubagents switches off the CLI's own.
	NoSubagents bool
	// Commit lets an agent with edit permissions run git add and git commit, unasked, in a linked worktree.
	Commit bool
}

// ServerName is what the CLIs call skein's MCP server.
const ServerName = "skein"

// Kit is equipment and the launch that it is for.
type Kit struct {
	Equipment
	Env         osenv.Env // before the command's own changes
	Permissions session.Permissions
	// Folder is the launch's own, for the files that the CLI reads. It need not exist yet.
	Folder string
	// Worktree is set if the command runs in a worktree that skein made. That is as trusted as its main checkout.
	Worktree *Worktree
}

// Worktree is a linked git worktree.
type Worktree struct {
	Root   string
	Main   string // the main checkout
	Common string // the repository's .git
	Admin  string // this worktree's folder in it
	Branch string // such as refs/heads/skein/tests; "" if detached
}

// Equipper is a harness whose launches can be equipped.
type Equipper interface {
	// Equip adds the kit to a command from Start, Resume or Fork. Call it once.
	Equip(command *Command, kit Kit) error
	// Signal reads one call of the hook. It returns false for one that says nothing of the pane's own session.
	Signal(event string, payload []byte) (Signal, bool)
}

// Signal is what a hook has told.
type Signal struct {
	Event   Event
	Session string // the one that the process holds now; "" if the payload does not say
	Detail  string // the tool that runs, or what a dialog asks. It is transcript text.
}

// Event is a change in what an agent does.
type Event string

// The events. Claude Code, Copilot and Gemini send none after Esc.
const (
	Opened      Event = "opened"      // it has a session, or another one after /clear or /new
	Busy        Event = "busy"        // it took a prompt, runs a tool, or got the answer to a dialog
	Asking      Event = "asking"      // a dialog waits for a person
	Stopped     Event = "stopped"     // its turn is over
	Interrupted Event = "interrupted" // a person stopped its turn
	Compacted   Event = "compacted"   // its history was replaced by a summary; the state is as before
	Closed      Event = "closed"      // it left its session, to exit or to open another
)

// MayCommit reports whether the launch is to be given what a commit needs.
func (k Kit) MayCommit() bool { return k.Commit && k.Permissions == session.Edit && k.Worktree != nil }

// Write puts a file in the launch's folder and returns its path.
func (k Kit) Write(name string, data []byte) (string, error) {
	path := filepath.Join(k.Folder, name)
	return path, safefile.Replace(path, data)
}

// Insert adds flags ahead of the prompt.
func (c *Command) Insert(flags ...string) {
	c.Argv = slices.Insert(slices.Clone(c.Argv), c.endOfFlags(), flags...)
}

func (c *Command) endOfFlags() int {
	if end := slices.Index(c.Argv, "--"); end >= 0 {
		return end
	}
	return len(c.Argv)
}
