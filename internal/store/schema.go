package store

import (
	"errors"
	"fmt"
)

// migrations bring the database from one version to the next; its user_version counts those applied.
// Append to the list, and never change an entry that was released.
var migrations = []string{`
create table sessions (
	harness text not null, id text not null,
	name text not null default '', minted integer not null default 0, hidden integer not null default 0,
	dir text not null default '', model text not null default '', permissions integer not null default 0,
	kind text not null default '', parent_harness text not null default '', parent_id text not null default '',
	entry text not null default '', made integer not null default 0, unwritten integer not null default 0,
	member integer not null default 0, group_id text not null default '', role text not null default '',
	role_kind text not null default '', standing integer not null default 0,
	primary key (harness, id)
) without rowid;
create table notes (
	id integer primary key autoincrement,
	harness text not null, session text not null, text text not null, made integer not null
);
create table remembered (name text primary key, value text not null) strict, without rowid;
create table groups (
	id text primary key, dir text, repo text, goal text, integration text, colour integer, settings text, head integer,
	spawns text, audit_size integer, started integer, active integer
) strict, without rowid;
create table members (
	id integer primary key autoincrement, group_id text, role text, kind text, standing integer, name text,
	harness text, session text, model text, permissions integer,
	state text, identity text, launch integer, starter_pid integer, starter_id text, spawned integer,
	dir text, worktree text, branch text, commit_id text,
	task integer, brief text, duty text, since integer, alarms integer, report text, question text, asked integer, told integer, held text
) strict;
create table mail (
	id integer primary key autoincrement, tag text, group_id text, recipient integer, sender text, text text,
	handed integer, patience integer, attempts integer
) strict;
create table tasks (
	group_id text, number integer, position integer, title text, detail text, status text, assignee text, branch text,
	verdict text, reviewed text, rounds integer, updated integer,
	primary key (group_id, number)
) strict, without rowid;
create table task_notes (id integer primary key, group_id text, task integer, author text, text text, made integer) strict;
create table sightings (
	harness text not null, session text not null, launch integer not null, dir text not null, looked integer not null,
	pid integer not null, pid_started text not null, host integer not null, host_started text not null,
	socket text not null, server text not null, pane text not null,
	tmux_session text not null, window text not null, window_name text not null,
	primary key (harness, session)
) without rowid;
create table launches (
	id integer primary key autoincrement,
	harness text not null, session text not null, dir text not null, model text not null, permissions integer not null,
	started integer not null, ended integer not null default 0, pid integer not null, pid_started text not null,
	socket text not null, server text not null, pane text not null,
	tmux_session text not null, window text not null, window_name text not null,
	name text not null, minted integer not null, member integer not null default 0,
	kind text not null, parent_harness text not null, parent_id text not null, entry text not null
);`, `
alter table sightings add layout text not null default '';
alter table launches add layout text not null default '';
alter table launches add args blob;
alter table launches add left_out blob;`,
}

// ErrNewer reports a database of a later version than this skein knows.
var ErrNewer = errors.New("was written by a newer skein")

func (t *Tx) version() (version int, err error) {
	if err := t.tx.QueryRow("pragma user_version").Scan(&version); err != nil {
		return 0, err
	}
	if version > len(migrations) {
		return 0, fmt.Errorf("%w (version %d; this one knows %d)", ErrNewer, version, len(migrations))
	}
	if version > 0 {
		return version, nil
	}
	var tables int
	if err = t.tx.QueryRow("select count(*) from sqlite_schema").Scan(&tables); tables > 0 || version < 0 {
		err = fmt.Errorf("%w: it is not skein's database", ErrDamaged)
	}
	return 0, err
}

func (t *Tx) migrate() error {
	version, err := t.version()
	if err != nil || version == len(migrations) {
		return err
	}
	for _, migration := range migrations[version:] {
		if err := t.exec(migration); err != nil {
			return err
		}
	}
	return t.exec(fmt.Sprint("pragma user_version = ", len(migrations)))
}

// checkSound keeps a write from burying what could still be saved from a damaged file.
func (t *Tx) checkSound() error {
	var verdict string
	err := t.tx.QueryRow("pragma quick_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		return fmt.Errorf("%w: %s", ErrDamaged, verdict)
	}
	return err
}
