package core

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/term"
	"skein/internal/transcript"
	"skein/internal/worktree"
)

// turn is the end of a conversation. Its text is not yet masked.
type turn struct {
	prompt, reply string
	call          string // a tool call that has no answer yet
	over          bool   // it ends with the model's answer, or with an error
}

func (c *Core) lastTurn(ctx context.Context, s *catalog.Session) (last turn) {
	const entries = 12
	t, err := transcript.Open(ctx, c.Catalog, s.Transcript)
	if err != nil { // Warnings reports it
		return last
	}
	told := session.KindsOf(session.Prompt, session.Message, session.Reply, session.ToolCall, session.ToolResult, session.Interrupt, session.Failure)
	nodes := slices.DeleteFunc(transcript.Nodes(t.Active), func(node int32) bool { return t.Tree.Nodes[node].Kinds&told == 0 || t.Tree.Nodes[node].Aside })
	loaded, _ := t.Load(nodes[max(0, len(nodes)-entries):], harness.Text) // the CLI may be rewriting it
	for _, entry := range loaded {
		for _, block := range entry.Blocks {
			switch {
			case block.Echo:
			case block.Kind == session.Prompt, block.Kind == session.Message:
				last = turn{prompt: block.Text}
			case block.Kind == session.Reply, block.Kind == session.Failure:
				last.reply, last.call, last.over = block.Text, "", true
			case block.Kind == session.ToolCall:
				last.call, last.over = block.Tool+": "+block.Text, false
			case block.Kind == session.ToolResult, block.Kind == session.Interrupt:
				last.call, last.over = "", false
			}
		}
	}
	return last
}

// describeAgent adds what the session's transcript tells, and makes the agent's text safe to print.
func (c *Core) describeAgent(ctx context.Context, a *Agent) {
	const longest = 200
	var last turn
	if s := c.Find(a.Session); s != nil {
		last = c.lastTurn(ctx, s)
		a.Since = session.Later(a.Since, s.LastActive)
		if _, reads := a.Harness.(harness.ScreenReader); !reads && a.PID != 0 && s.LastActive.After(a.began) {
			if a.State = harness.Working; last.over {
				a.State = harness.Idle
			}
		}
		if a.State == harness.Idle && last.over && s.LastActive.After(a.began) && s.LastActive.After(c.sightingOf(*a).Looked) {
			a.State = harness.Finished
		}
	}
	if a.State == harness.Finished && a.Pane.Watched {
		a.State = harness.Idle
		c.markLooked(*a)
	}
	switch a.State {
	case harness.NeedsYou:
		a.Detail = strings.TrimSpace(cmp.Or(a.Detail, "a dialog is open") + " " + last.call)
	case harness.Working:
		a.Detail = cmp.Or(last.call, a.Detail, last.prompt, last.reply)
	case harness.Finished, harness.Idle:
		a.Detail = last.reply
	}
	a.Name, a.Branch, a.Detail = c.agentName(*a), c.View.Label(worktree.BranchAt(c.Env, a.CWD)), term.Fit(c.View.Line(a.Detail), longest)
	a.CWD = c.View.Folder(a.CWD)
}

func (c *Core) agentName(a Agent) string {
	var given string
	if record := c.Stored().Session(a.Session); record != nil {
		given = record.Name.Text
	} else if a.launch.Session.ID == "" {
		given = a.launch.Name.Text
	}
	if name := c.View.Line(given); name != "" {
		return name
	}
	if s := c.Find(a.Session); s != nil {
		return c.View.Title(s)
	}
	return c.View.Label(cmp.Or(session.FolderName(a.CWD), a.Harness.Info().Program))
}
