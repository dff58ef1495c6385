package session

import (
	"time"

	"skein/internal/wire"
)

// Locator is a position in a source. Positions grow in storage order; beyond
// that only the harness knows what they mean.
type Locator uint64

// Cursor is a place from which a decoder can start reading.
type Cursor struct {
	At   Locator
	Memo uint64 // what the decoder remembered on reaching it
}

// Code is the layout of a cursor in the cache.
func (p *Cursor) Code(c *wire.Codec) {
	wire.Int(c, &p.At)
	wire.Int(c, &p.Memo)
}

// Op says how a record changes the tree of entries.
type Op uint8

// The operations. Those from Revise on add no entry: ID names the one they act on.
const (
	Follow       Op = iota // add the entry after the leaf, or replace the one with its ID
	Attach                 // add the entry below Parent; with none, as a root
	Restate                // like Follow, but a known entry only becomes the leaf
	Aside                  // add the entry beside the conversation; the leaf stays
	Revise                 // the entry's prompt or reply now reads as these blocks do
	RevisePrompt           // like Revise, for the last prompt, of which only the start was known
	Remove                 // take the entry out of the conversation
	MoveToEnd              // make the entry the last one
	Switch                 // make the entry the leaf, unless the leaf descends from it
	CutAfter               // make the entry the leaf
	Withdraw               // drop the entry and all after it
	CutBefore              // like Withdraw, but an unknown ID drops everything
	CutAt                  // drop everything stored from Position on
	UndoPrompts            // drop the last Count prompts and what followed them
)

// AddsEntry reports whether the record is itself an entry.
func (op Op) AddsEntry() bool { return op < Revise }

// Record is what a decoder streams: an entry, a change to the tree, facts about
// the session, or several of these. Its strings point into the decoder's buffers
// and last only until the next record; keep them with Clone.
type Record struct {
	Entry
	Cursor   Cursor // reading from here yields this record again
	Op       Op
	Parent   string
	Position Locator
	Count    int
	Facts    Facts
}

// Facts are what a record says about its session. A later value replaces an
// earlier one, and a zero value says nothing.
type Facts struct {
	ID         string
	Name       string // a title that a person chose; it beats Title
	ResetName  bool
	Title      string
	TitleEntry string // Title holds only if this entry is in the session
	Subject    string // a title for a session that no typed prompt opens
	CWD        string
	StartCWD   string // the folder, unless one is known already
	CWDHash    string // SHA-256 of the folder, where that is all the store has
	MaybeCWD   string // the folder, if it has that hash
	Branch     string
	Model      string // as the harness's own flag takes it
	Mode       string // the permission mode, in the harness's words
	Window     int64  // the model's context window, in tokens
	Started    time.Time
	Total      Tokens // a running total
	Bill       Bill
	Parent     string // the session that this is a fork of; a prefix where the store has no more
	Inherited  bool   // the record's entry was copied from Parent
	Copyable   bool   // forks keep these entry ids and may name no parent
	Helper     bool   // a subagent's transcript, not a session
	Owner      string // the session that a helper worked for
	Archived   bool
	Unknown    string // a format that skein does not know, by name
}
