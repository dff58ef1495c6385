package deliver

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"skein/internal/harness"
	"skein/internal/safetext"
	"skein/internal/session"
)

// Message is text from skein or from another agent.
type Message struct {
	ID   string // from NewID
	From string
	Text string
}

// NewID returns an id that no transcript holds yet.
func NewID() string { return strings.ToLower(rand.Text()[:10]) }

const closing = "[end of message]"

// Envelope puts the text between two fixed lines, so that no CLI reads its start as a
// command or completes its end, and the text cannot pass for a message from someone else.
func (m Message) Envelope() string {
	text := strings.NewReplacer(session.MailOpening, "("+session.MailOpening[1:], closing, "(end of message)").Replace(safetext.Block(m.Text))
	return fmt.Sprintf("%sfrom %s]\n%s\n%s", opening(m.ID), safetext.Line(m.From), strings.TrimSpace(text), closing)
}

func opening(id string) string { return session.MailOpening + id + " " }

// Arrived reports whether a message has entered a conversation. A CLI's note that it is queued does not count.
func Arrived(h harness.Harness, source *harness.Source, id string) (found bool, err error) {
	if source == nil {
		return false, nil
	}
	mark := opening(id)
	holds := func(b session.Block) bool { return b.Kind == session.Message && strings.Contains(b.Text, mark) }
	search := func(r *session.Record) bool {
		found = found || slices.ContainsFunc(r.Blocks, holds)
		return !found
	}
	// Lines are decoded only if one of them holds the id.
	raw := []byte(mark)
	progress, err := h.Read(source, harness.Request{Sift: func(line []byte) bool { return bytes.Contains(line, raw) }}, search)
	if err == nil && progress.Sifted && !found {
		_, err = h.Read(source, harness.Request{}, search)
	}
	return found, err
}
