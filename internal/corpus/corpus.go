// Package corpus writes a seeded HOME full of sessions, for tests and the benchmark, and says what is in it.
//
// Conversations are composed in no particular format from the Go toolchain's sources, and then written the way each
// CLI stores them, with its envelopes and duplicate copies. One seed and one toolchain always give the same sessions.
package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Options shape a corpus. The zero value gives the benchmark's: 5,000 sessions in about 2 GB.
type Options struct {
	Seed      uint64
	Sessions  int      // 50 are enough for every harness to have each twist it can store
	Steps     int      // median number of tool calls in a session
	Harnesses []string // all if empty
}

// Truth is what a correct reader finds in a corpus. Generate also leaves it in the HOME as truth.json.
type Truth struct {
	Sessions []Session `json:"sessions"`
	Needles  []Needle  `json:"needles"`
	Secrets  []Needle  `json:"secrets"` // each Word is a credential that must never be shown or cached
}

// A Session is one row of a listing. Subagents are not sessions.
type Session struct {
	Harness string `json:"harness"`
	ID      string `json:"id"`
	CWD     string `json:"cwd"`
	Prompts int    `json:"human_prompts"` // with those a fork inherited, without rewound ones
	Parent  string `json:"parent_id,omitempty"`
}

// A Needle is a word that was said in one session only, and so is found there and in a fork that inherited it.
type Needle struct {
	Word    string `json:"word"`
	Place   string `json:"place"` // prompt, reply, command, output, abandoned or subagent
	Harness string `json:"harness"`
	ID      string `json:"id"`
}

const truthFile = "truth.json"

// ReadTruth loads the truth of the corpus in home.
func ReadTruth(home string) (*Truth, error) {
	data, err := os.ReadFile(filepath.Join(home, truthFile))
	if err != nil {
		return nil, err
	}
	var truth Truth
	return &truth, json.Unmarshal(data, &truth)
}

// A format is how one harness stores conversations.
type format struct {
	harness string
	share   int // of the sessions, in percent
	twists  []twist
	newID   func(*author, *chat) string
	write   func(*home, *chat) error
}

func formats(names []string) ([]format, error) {
	every := []twist{forked, rewound, compacted, delegated}
	all := []format{
		{"claude-code", 54, every, randomID, writeClaude},
		{"codex", 27, every, clockID, writeCodex},
		{"pi", 6, []twist{forked, rewound, compacted}, clockID, writePi},
		{"opencode", 6, every, opencodeID, writeOpenCode},
		{"copilot", 3, []twist{forked, compacted, delegated}, randomID, writeCopilot}, // its rewind leaves nothing behind
		{"gemini", 3, every, randomID, writeGemini},
		{"opensre", 1, []twist{compacted}, randomID, writeOpenSRE},
	}
	if len(names) == 0 {
		return all, nil
	}
	var chosen []format
	for _, name := range names {
		i := slices.IndexFunc(all, func(f format) bool { return f.harness == name })
		if i < 0 {
			return nil, fmt.Errorf("no harness is called %q", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// Generate writes a corpus into dir, which must be empty or absent. It needs the go command on PATH.
func Generate(dir string, o Options) (*Truth, error) {
	if o.Sessions < 0 || o.Steps < 0 {
		return nil, errors.New("the numbers of sessions and steps cannot be negative")
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty; a corpus needs a folder of its own", dir)
	}
	o.Sessions, o.Steps = cmp.Or(o.Sessions, 5000), cmp.Or(o.Steps, 31)
	formats, err := formats(o.Harnesses)
	if err != nil {
		return nil, err
	}
	a, err := newAuthor(o.Seed, o.Sessions*o.Steps)
	if err != nil {
		return nil, err
	}
	h := &home{dir: dir}
	if err := errors.Join(fill(h, a, formats, o), h.close()); err != nil {
		return nil, err
	}
	data, err := json.Marshal(a.truth)
	if err != nil {
		return nil, err
	}
	return &a.truth, os.WriteFile(filepath.Join(dir, truthFile), data, 0o600)
}

// Of each twistCycle sessions of a harness, one has each twist. The number is odd so that twists meet every
// variant of a format that alternates.
const twistCycle = 21

func fill(h *home, a *author, formats []format, o Options) error {
	var deck []format
	for _, f := range formats {
		deck = append(deck, slices.Repeat([]format{f}, f.share)...)
	}
	serials := map[string]int{}
	for n := 0; len(a.truth.Sessions) < o.Sessions; n++ {
		f := deck[a.IntN(len(deck))]
		if n < 5*len(formats) { // so that a small corpus has everything too
			f = formats[n%len(formats)]
		}
		serial, twist := serials[f.harness], plain
		serials[f.harness]++
		if i := serial % twistCycle; i < len(f.twists) {
			twist = f.twists[i]
		}
		c := a.chat(f, serial, twist, a.size(o.Steps, 200*o.Steps))
		if err := f.write(h, c); err != nil {
			return err
		}
		if twist == forked && len(a.truth.Sessions) < o.Sessions {
			if err := f.write(h, a.fork(f, c)); err != nil {
				return err
			}
		}
	}
	return nil
}
