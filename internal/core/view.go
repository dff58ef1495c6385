package core

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"skein/internal/catalog"
	"skein/internal/redact"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/term"
	"skein/internal/transcript"
)

// View decides how much of a transcript's text may be shown. All such text
// passes through it on its way to a person, a page or a program.
type View struct {
	NoContent bool   // hide everything that comes from a prompt
	NoRedact  bool   // leave secrets readable
	Host      string // what the reader calls this machine, if they are on another
}

// Text prepares transcript text of any number of lines.
func (v View) Text(text string) string {
	if v.NoContent {
		return ""
	}
	// Escapes go first: one inside a key would hide it from the mask.
	if text = safetext.Block(text); v.NoRedact {
		return text
	}
	return redact.Mask(text)
}

// Line is Text on one line.
func (v View) Line(text string) string { return safetext.Line(v.Text(text)) }

// Start is as much of Line as fits in so many cells.
func (v View) Start(text string, cells int) string {
	return term.Fit(safetext.Start(v.Text(redact.Head(strings.TrimSpace(text), 8*cells)), 8*cells), cells)
}

// Label prepares a name that no prompt wrote, such as a tool's or a model's. NoContent does not hide it.
func (v View) Label(text string) string { return View{NoRedact: v.NoRedact}.Line(text) }

// Folder masks a path and changes nothing else in it, so that a program can still use it.
func (v View) Folder(path string) string {
	if v.NoRedact {
		return path
	}
	return redact.Mask(path)
}

// transcriptPath masks a secret that a CLI copied from the name of the session's folder.
// The copy has other punctuation, and so no shape that Folder knows.
func (v View) transcriptPath(s *catalog.Session) string {
	path, folder := v.Folder(s.Source.Path), v.Folder(s.CWD)
	for word := range strings.FieldsFuncSeq(s.CWD, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) > 4 && !strings.Contains(folder, word) {
			path = strings.ReplaceAll(path, word, maskedSecret)
		}
	}
	return path
}

// Title returns what a session is called, on one line.
func (v View) Title(s *catalog.Session) string { return safetext.Line(v.label(s)) }

func (v View) label(s *catalog.Session) string {
	text := s.Title
	if text == "" {
		text = s.FirstPrompt()
	}
	if v.NoContent || text == "" {
		return v.Label(s.FolderName())
	}
	return v.kept(s, text, func(whole session.Summary) string {
		if s.Title == "" {
			return whole.FirstPrompt
		}
		return cmp.Or(s.Source.Title, whole.Title)
	})
}

// kept returns text from the catalogue, which is masked already. To lift the
// mask, it reads the transcript again.
func (v View) kept(s *catalog.Session, text string, pick func(session.Summary) string) string {
	if v.NoRedact && s.Host == "" && strings.Contains(text, "[REDACTED") {
		if unmasked, err := s.Unmasked(); err == nil {
			text = pick(unmasked)
		}
	}
	return text
}

// firstPrompt returns the whole of a session's first prompt.
func (v View) firstPrompt(s *catalog.Session, summary session.Summary) string {
	if v.NoContent {
		return ""
	}
	if summary.PromptCut {
		if entry, err := transcript.PromptAt(s.Transcript, s.Detail().First); err == nil && entry.ID != "" {
			return v.Text(strings.TrimSpace(entry.Text(session.Prompt)))
		}
	}
	return safetext.Block(v.kept(s, summary.FirstPrompt, func(whole session.Summary) string { return whole.FirstPrompt }))
}

// SessionJSON is a session as programs see it. What is unknown is null.
type SessionJSON struct {
	Harness      string        `json:"harness"`
	ID           string        `json:"id"`
	ShortID      string        `json:"short_id"`
	Title        string        `json:"title"`
	Name         *string       `json:"name"`
	FirstPrompt  *string       `json:"first_prompt"`
	CWD          *string       `json:"cwd"`
	Branch       *string       `json:"branch"`
	Model        *string       `json:"model"`
	State        catalog.State `json:"state"`
	Archived     bool          `json:"archived"`
	StartedAt    *string       `json:"started_at"`
	LastHumanAt  *string       `json:"last_human_at"`
	LastActiveAt *string       `json:"last_active_at"`
	Prompts      int           `json:"prompts"`
	ParentID     *string       `json:"parent_id"`
	NoteCount    *int          `json:"note_count"`
	Host         *string       `json:"host"`
}

// JSON describes a session.
func (v View) JSON(s *catalog.Session) SessionJSON {
	summary := s.Summary()
	return SessionJSON{
		Harness: s.Harness.Info().Name, ID: s.ID, ShortID: s.ShortID, Title: safetext.Block(v.label(s)),
		Name: OrNull(v.Line(s.Name)), FirstPrompt: OrNull(v.firstPrompt(s, summary)),
		CWD: OrNull(v.Folder(s.CWD)), Branch: OrNull(summary.Branch), Model: OrNull(summary.Model),
		State: s.State, Archived: s.Archived, Prompts: summary.Prompts, ParentID: OrNull(s.ParentID),
		NoteCount: NoteCount(s), Host: OrNull(cmp.Or(s.Host, v.Host)),
		StartedAt: OrNull(Timestamp(summary.Started)), LastHumanAt: OrNull(Timestamp(s.LastPrompt())), LastActiveAt: OrNull(Timestamp(s.LastActive)),
	}
}

// OrNull makes empty text null in JSON.
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	kept := text // only text that is not empty goes to the heap
	return &kept
}

// Timestamp spells a time in RFC 3339, in UTC. The zero time is "".
func Timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}
