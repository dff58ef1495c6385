package session

import (
	"time"

	"skein/internal/wire"
)

// Summary is what a listing needs to know about one transcript.
type Summary struct {
	ID          string
	Title       string // what the harness recorded, else the subject of an unprompted start
	FirstPrompt string
	PromptCut   bool // FirstPrompt is only the start of the prompt
	CWD         string
	CWDHash     string
	Branch      string
	Model       string
	Mode        string
	ParentID    string
	Owner       string
	Unknown     string
	Helper      bool
	Archived    bool
	Spoken      bool // it holds a conversation
	Started     time.Time
	LastHuman   time.Time
	LastActive  time.Time
	ForkedAt    time.Time // entries before this were inherited
	Prompts     int       // on the active branch, inherited ones included
	Tokens      Tokens
	Origin      uint64 // equal for transcripts that are copies of one another
}

// Code is the layout of a summary in the cache.
func (s *Summary) Code(c *wire.Codec) {
	for _, text := range [...]*string{
		&s.ID, &s.Title, &s.FirstPrompt, &s.CWD, &s.CWDHash, &s.Branch, &s.Model, &s.Mode, &s.ParentID, &s.Owner, &s.Unknown,
	} {
		c.String(text)
	}
	for _, flag := range [...]*bool{&s.PromptCut, &s.Helper, &s.Archived, &s.Spoken} {
		c.Bool(flag)
	}
	for _, moment := range [...]*time.Time{&s.Started, &s.LastHuman, &s.LastActive, &s.ForkedAt} {
		c.Time(moment)
	}
	wire.Int(c, &s.Prompts)
	s.Tokens.Code(c)
	c.Hash(&s.Origin)
}

// Detail is the part of a summary that only some commands need.
type Detail struct {
	Files     []string // edited files as recorded, in the order of their first edit
	First     Cursor   // of the first prompt
	Recent    []Cursor // of the last prompts, oldest first
	Abandoned []Span   // where the entries of abandoned branches are stored
	Trail     []uint32 // a hash of each prompt's id, when Origin is set
	Window    int64    // the model's context window, where it is recorded
}

// Span is a range of locators, both ends included.
type Span struct{ From, To Locator }

// Code is the layout of the detail in the cache.
func (d *Detail) Code(c *wire.Codec) {
	c.Strings(&d.Files)
	d.First.Code(c)
	wire.Slice(c, &d.Recent, (*Cursor).Code)
	wire.Slice(c, &d.Abandoned, func(s *Span, c *wire.Codec) { wire.Int(c, &s.From); wire.Int(c, &s.To) })
	wire.Slice(c, &d.Trail, func(h *uint32, c *wire.Codec) { wire.Int(c, h) })
	wire.Int(c, &d.Window)
}

// IsAbandoned reports whether the entry stored at a locator was rewound.
func (d *Detail) IsAbandoned(at Locator) bool {
	for _, span := range d.Abandoned {
		if span.From <= at && at <= span.To {
			return true
		}
	}
	return false
}
