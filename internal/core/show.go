package core

import (
	"context"
	"strings"
	"time"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/launch"
	"skein/internal/session"
	"skein/internal/transcript"
)

// Details is everything that show tells of a session.
type Details struct {
	SessionJSON
	DescentJSON
	Permissions   session.Permissions `json:"permissions"`
	Transcript    string              `json:"transcript"`
	Files         []string            `json:"files"`
	RecentPrompts []string            `json:"recent_prompts"`
	Notes         []NoteJSON          `json:"notes"`
	Children      []SessionJSON       `json:"children"`
	Tokens        *TokensJSON         `json:"tokens"`
	Resume        *CommandJSON        `json:"resume"`
	Kept          bool                `json:"kept"`
	DeletesAt     *string             `json:"deletes_at"` // from when its CLI may delete it

	Session     *catalog.Session   `json:"-"`
	Offspring   []*catalog.Session `json:"-"`
	Recent      []RecentPrompt     `json:"-"`
	ResumeLine  string             `json:"-"`
	Unresumable error              `json:"-"`
	Retention   Retention          `json:"-"`
	FolderGone  bool               `json:"-"`
}

// RecentPrompt is one of a session's last prompts.
type RecentPrompt struct {
	Time time.Time
	Text string
}

// TokensJSON is a session's usage.
type TokensJSON struct {
	session.Tokens
	Total int64 `json:"total"`
}

// CommandJSON is a command to run without a shell.
type CommandJSON struct {
	Argv []string `json:"argv"`
	Dir  *string  `json:"dir"`
	Env  []string `json:"env,omitempty"`
}

// CommandAsJSON describes a command to programs.
func CommandAsJSON(command harness.Command) *CommandJSON {
	return &CommandJSON{Argv: command.Argv, Dir: OrNull(command.Dir), Env: command.Set}
}

// Show gathers a session's details.
func (c *Core) Show(ctx context.Context, s *catalog.Session) (Details, error) {
	s, children, err := c.withKin(ctx, s)
	if err != nil {
		return Details{}, err
	}
	d := Details{
		SessionJSON: c.View.JSON(s), Permissions: s.Permissions(), Transcript: c.View.transcriptPath(s),
		Files: s.Files(), RecentPrompts: []string{}, Notes: c.Notes(KeyOf(s)),
		DescentJSON: descentJSON(s), Session: s, Offspring: children, Children: []SessionJSON{},
	}
	for _, child := range children {
		d.Children = append(d.Children, c.View.JSON(child))
	}
	if tokens := s.Tokens(); tokens.Total() > 0 {
		d.Tokens = &TokensJSON{tokens, tokens.Total()}
	}
	d.Retention = c.Retention(s)
	d.Kept, d.DeletesAt = d.Retention.Kept, OrNull(Timestamp(d.Retention.Expiry.Truncate(time.Second)))
	d.FolderGone = s.CWD != "" && !isDir(s.CWD)
	command, err := c.resumeCommand(s, LaunchOptions{}, s.CWD)
	if c.View.Host != "" {
		command = harness.Command{Argv: []string{"skein", "resume", s.Ref(), "--host", c.View.Host}}
	} else if s.Source.Kept || c.View.Folder(s.CWD) != s.CWD { // the CLI would not find it, or its command would show a secret
		command = harness.Command{Argv: []string{"skein", "resume", s.Ref()}}
	}
	if d.Unresumable = err; err == nil {
		d.Resume, d.ResumeLine = CommandAsJSON(command), launch.ShellLine(command)
	}
	if c.View.NoContent {
		return d, nil
	}
	for _, cursor := range s.Detail().Recent {
		entry, err := transcript.PromptAt(s.Transcript, cursor)
		if err != nil {
			return d, err
		}
		text := c.View.Text(strings.TrimSpace(entry.Text(session.Prompt)))
		d.Recent, d.RecentPrompts = append(d.Recent, RecentPrompt{entry.Time, text}), append(d.RecentPrompts, text)
	}
	return d, nil
}

// Duration returns how long a session has lasted. It runs on while the session does.
func (c *Core) Duration(s *catalog.Session) time.Duration {
	if s.State == catalog.Running {
		return c.Now.Sub(s.Started())
	}
	return s.LastActive.Sub(s.Started())
}
