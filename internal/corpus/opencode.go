package corpus

import (
	"database/sql"
	"errors"
	"fmt"
	"hash/crc64"
	"time"

	_ "modernc.org/sqlite" // the database/sql driver
)

// opencodeSchema has the tables and columns that hold conversations.
const opencodeSchema = `
pragma journal_mode = wal; pragma synchronous = off;
create table project (id text primary key, worktree text not null);
insert into project values ('global', '/');
create table session (id text primary key, project_id text not null default 'global', parent_id text, slug text not null default 'slug',
	directory text not null, title text not null, version text not null default '1.19.5', metadata text, cost real not null default 0,
	tokens_input integer not null default 0, tokens_output integer not null default 0, tokens_reasoning integer not null default 0,
	tokens_cache_read integer not null default 0, tokens_cache_write integer not null default 0,
	revert text, permission text, agent text, model text, time_created integer not null, time_updated integer not null, time_archived integer);
create index session_parent_idx on session (parent_id);
create table message (id text primary key, session_id text not null, time_created integer not null, time_updated integer not null, data text not null);
create index message_session_time_created_id_idx on message (session_id, time_created, id);
create table part (id text primary key, message_id text not null, session_id text not null,
	time_created integer not null, time_updated integer not null, data text not null);
create index part_message_id_id_idx on part (message_id, id);
create index part_session_idx on part (session_id);
create table event_sequence (aggregate_id text primary key, seq integer not null, owner_id text);`

type opencodeMessage struct {
	Role string `json:"role"`
	Time struct {
		Created int64 `json:"created"`
	} `json:"time"`
	Agent    string `json:"agent"`
	Provider string `json:"providerID,omitempty"`
	Model    string `json:"modelID,omitempty"`
	Summary  bool   `json:"summary,omitempty"`
}

type opencodePart struct {
	Type  string         `json:"type"`
	Text  string         `json:"text,omitempty"`
	Tool  string         `json:"tool,omitempty"`
	Call  string         `json:"callID,omitempty"`
	State *opencodeState `json:"state,omitempty"`
}

type opencodeState struct {
	Status   string         `json:"status,omitempty"`
	Input    *arguments     `json:"input,omitempty"`
	Output   string         `json:"output"`
	Metadata *opencodeState `json:"metadata,omitempty"`
}

// opencodeID begins with a clock that runs backwards.
func opencodeID(a *author, c *chat) string { return opencodeSessionID(a.dice, c.start) }

func opencodeSessionID(d dice, t time.Time) string {
	return fmt.Sprintf("ses_%012x%s", ^(t.UnixMilli()<<12)&(1<<48-1), d.from(alphanumeric, 14))
}

type opencodeWriter struct {
	dice    // by session, not by turn: a fork's copies get new ids
	tx      *sql.Tx
	err     error
	session string
	now     time.Time
	writes  int
}

func writeOpenCode(h *home, c *chat) error {
	if h.opencode == nil {
		if err := h.createOpenCode(); err != nil {
			return err
		}
	}
	tx, err := h.opencode.Begin()
	if err != nil {
		return err
	}
	if err := insertOpenCode(tx, c, ""); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

func (h *home) createOpenCode() (err error) {
	const name = ".local/share/opencode/opencode.db"
	if err := h.add(name, nil, newest()); err != nil {
		return err
	}
	if h.opencode, err = sql.Open("sqlite", h.path(name)); err != nil {
		return err
	}
	_, err = h.opencode.Exec(opencodeSchema)
	return err
}

// insertOpenCode stores a chat, which is a subagent's if it has an owner.
func insertOpenCode(tx *sql.Tx, c *chat, owner string) error {
	w := &opencodeWriter{dice: newDice(crc64.Checksum([]byte(c.ID), crc64.MakeTable(crc64.ISO))), tx: tx, session: c.ID}
	var undone *turn
	for _, t := range c.turns {
		if t.summary != "" {
			w.message(opencodeMessage{Role: "user", Agent: "build"}, opencodePart{Type: "compaction"})
			w.message(opencodeMessage{Role: "assistant", Agent: "compaction", Summary: true}, opencodePart{Type: "text", Text: t.summary})
		}
		w.turn(&t, t.at)
		if t.abandoned != nil {
			undone = t.abandoned
		}
		if t.subagent != nil {
			sub := &chat{Session: Session{ID: opencodeSessionID(w.dice, t.at), CWD: c.CWD}, title: "Look into it (@general subagent)", start: t.at, turns: []turn{*t.subagent}}
			w.err = errors.Join(w.err, insertOpenCode(tx, sub, c.ID))
		}
	}
	var revert *string
	if undone != nil { // an undone turn is kept only until the next prompt, so it comes last
		revert = new(`{"messageID":"` + w.turn(undone, w.now) + `"}`)
	}
	title := c.title
	if c.parent != nil {
		title += " (fork #1)"
	}
	w.exec("insert into session (id, parent_id, directory, title, revert, time_created, time_updated) values (?, ?, ?, ?, ?, ?, ?)",
		c.ID, nullable(owner), c.CWD, title, revert, c.start.UnixMilli(), w.now.UnixMilli())
	w.exec("insert into event_sequence values (?, ?, null)", c.ID, w.writes)
	return w.err
}

func (w *opencodeWriter) exec(query string, args ...any) {
	if w.writes++; w.err == nil {
		_, w.err = w.tx.Exec(query, args...)
	}
}

func (w *opencodeWriter) message(m opencodeMessage, parts ...opencodePart) (id string) {
	w.now = w.now.Add(tick)
	at := w.now.UnixMilli()
	newID := func(prefix string, n int) string {
		return fmt.Sprintf("%s_%012x%s", prefix, at<<4+int64(n), w.from(alphanumeric, 14))
	}
	id, m.Time.Created = newID("msg", 0), at
	w.exec("insert into message values (?, ?, ?, ?, ?)", id, w.session, at, at, encode(m))
	for i, part := range parts {
		w.exec("insert into part values (?, ?, ?, ?, ?, ?)", newID("prt", i), id, w.session, at, at, encode(part))
	}
	return id
}

// turn returns the id of the prompt's message.
func (w *opencodeWriter) turn(t *turn, at time.Time) string {
	w.now = at
	prompt := w.message(opencodeMessage{Role: "user", Agent: "build"}, opencodePart{Type: "text", Text: t.prompt})
	answer := func(part opencodePart) {
		w.message(opencodeMessage{Role: "assistant", Agent: "build", Provider: "anthropic", Model: "claude-sonnet-4-5"},
			opencodePart{Type: "step-start"}, part, opencodePart{Type: "step-finish"})
	}
	for _, s := range t.steps {
		state := &opencodeState{Status: "completed", Input: s.arguments(arguments{CamelPath: s.path}), Output: s.output}
		if s.tool == shell {
			state.Metadata = &opencodeState{Output: s.output}
		}
		answer(opencodePart{Type: "tool", Tool: toolNames{"read", "write", "bash"}[s.tool], Call: "call_" + w.hex(24), State: state})
	}
	answer(opencodePart{Type: "text", Text: t.reply})
	return prompt
}
