// Package harness defines what skein needs from an agent CLI. Each CLI has one
// subpackage that implements Harness, and package all lists them. What only
// some can do is an optional interface, so no other code compares their names.
package harness

import (
	"errors"
	"time"

	"skein/internal/osenv"
	"skein/internal/session"
	"skein/internal/wire"
)

// Harness is one agent CLI. Its methods are safe for concurrent use and never
// change the CLI's files.
type Harness interface {
	Info() Info
	// Roots returns where the CLI, run in env, keeps its sessions.
	Roots(env osenv.Env) []string
	// Discover adds the transcripts below scan.Root, without reading them.
	Discover(scan *Scan)
	// Read streams a source's records in storage order until yield returns false.
	Read(source *Source, request Request, yield func(*session.Record) bool) (Progress, error)
	// Live reports which sessions running processes hold.
	Live(probe Probe) []Holder
	// Level places one of the CLI's permission modes, "" if none was recorded, on skein's scale.
	Level(mode string) session.Permissions
	// Resume returns the command that continues a session. It starts nothing.
	Resume(target Target, options Options) (Command, error)
}

// Info names a harness.
type Info struct {
	Name    string // in JSON and config
	Program string // the executable, and the name in tables and REFs
	Title   string // in sentences
	Decoder int    // raised when its decoder's output changes, which renews the cache
	// ReusesIDs says that a person can give unrelated sessions one id, so only
	// transcripts that also began together are copies of each other.
	ReusesIDs bool
}

// Source is one transcript: a file, a run of segment files, or database rows.
// Catalogue and index both go by sources; a session is one source plus those of
// its subagents.
type Source struct {
	Key      uint64 // the same for as long as it is the same transcript
	Stamp    uint64 // differs whenever its contents may
	Root     string
	Path     string
	Size     int64     // grows with each append; zero where appends cannot be told
	Modified time.Time // no entry is later than this; zero if that is not known
	// What the store says outside the transcript. It overrides the records.
	ID         string
	Title      string
	CWD        string
	Owner      string
	Archived   bool
	Superseded bool // the CLI has set it aside or left its format behind, and may have copied it
	Kept       bool // its CLI has deleted it: Path is skein's copy, and Root the store that it belongs in
	Private    any  // for the harness's own use
}

// Detail is how much text a reader needs. Less is faster.
type Detail uint8

// The levels of detail. Each includes the ones before it.
const (
	Outline Detail = iota // the kinds of all blocks, and the text that people typed
	Speech                // all of the conversation but what tools were given and gave
	Text                  // the text of the conversation
	Full                  // also boilerplate, diagnostics and tool arguments as JSON
)

// Request says what part of a source to read.
type Request struct {
	Detail Detail
	From   session.Cursor
	Before session.Locator // stop here; zero reads to the end
	Seal   uint64          // if set, fail with ErrRewritten unless what precedes From is unchanged
	// Sift, if set, lets a source of JSON records show them raw instead of decoding
	// them. It stops at the first that Sift accepts, and sets Progress.Sifted, with that record's position in Next.
	Sift func(line []byte) bool
}

// ErrRewritten reports that a source changed other than by growing.
var ErrRewritten = errors.New("the transcript was rewritten")

// Progress is how a read went.
type Progress struct {
	Next    session.Cursor
	Seal    uint64 // vouches for what precedes Next; zero if reading cannot continue from there
	Skips   []Skip
	Sifted  bool
	Foreign bool // the source holds data, and none of it is of this harness's format
	// Bases names the other sources' files that a Borrower's source begins in, and Basis is their state.
	Bases string
	Basis uint64
}

// Borrower is a harness whose forks hold only a reference to their history.
// They read differently, under the same stamp, when the file that holds it comes or goes.
type Borrower interface {
	// Basis returns the state of a Progress's Bases as the source's scan found them. It reads no file.
	Basis(source *Source, bases string) uint64
}

// Skip is a record that could not be read.
type Skip struct {
	Where  string
	Reason string
}

// Code is the layout of a skip in the cache.
func (s *Skip) Code(c *wire.Codec) {
	c.String(&s.Where)
	c.String(&s.Reason)
}
