package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"skein/internal/corpus"
)

// reported is a session as skein prints it with --json.
type reported struct {
	Harness    string    `json:"harness"`
	ID         string    `json:"id"`
	CWD        string    `json:"cwd"`
	Prompts    int       `json:"prompts"`
	Parent     string    `json:"parent_id"`
	LastActive time.Time `json:"last_active_at"`
	Matches    []struct {
		Text string `json:"text"`
	} `json:"matches"`
}

func (r reported) session() corpus.Session {
	return corpus.Session{Harness: r.Harness, ID: r.ID, CWD: r.CWD, Prompts: r.Prompts, Parent: r.Parent}
}

// ask runs a command with --json and decodes what it prints.
func (u *user) ask(command string, args ...string) (sessions []reported, p process, err error) {
	if p, err = u.run(append([]string{command, "--json"}, args...)...); err == nil {
		err = json.Unmarshal(p.stdout, &sessions)
	}
	return sessions, p, err
}

// checkListing compares a complete listing with the truth.
func checkListing(listed []reported, truth []corpus.Session) error {
	byID := map[string]corpus.Session{}
	for _, r := range listed {
		byID[r.ID] = r.session()
	}
	var wrong []string
	for _, want := range truth {
		if got := byID[want.ID]; got != want {
			wrong = append(wrong, fmt.Sprintf("\n got %+v\nwant %+v", got, want))
		}
	}
	if len(wrong) > 0 || len(listed) != len(truth) {
		return fmt.Errorf("%d of %d sessions are listed, %d wrongly or not at all %s", len(listed), len(truth), len(wrong), wrong[:min(len(wrong), 5)])
	}
	return nil
}

// idPrefix is as much of an id as any short id shows.
const idPrefix = 8

// checkRows checks that text has exactly one line for each session, in order.
func checkRows(text []byte, want []reported) error {
	lines := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	if len(lines) != len(want) {
		return fmt.Errorf("%d rows, want %d", len(lines), len(want))
	}
	for i, line := range lines {
		if err := mentions(line, want[i].ID[:idPrefix], want[i].CWD); err != nil {
			return fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	return nil
}

func mentions(text []byte, wanted ...string) error {
	for _, want := range wanted {
		if !bytes.Contains(text, []byte(want)) {
			return fmt.Errorf("%q is missing from %.300q", want, text)
		}
	}
	return nil
}

// spread picks an element for each run, far from the last, so that a row's median does not rest on one session.
func spread[T any](all []T, run int) T { return all[(len(all)/2+run*997)%len(all)] }

func (b *bench) session(run int) corpus.Session { return spread(b.truth.Sessions, run) }

func (b *bench) needle(run int) corpus.Needle { return spread(b.truth.Needles, run) }
