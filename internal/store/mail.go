package store

import "time"

// Message waits for a member until it is seen in that member's transcript.
type Message struct {
	Order     int64
	ID        string
	Group     string
	Recipient int64
	From      string
	Text      string
	// Handed is when it was last handed to the CLI, and Patience how long that may be at rest without showing it.
	Handed   time.Time
	Patience time.Duration
	Attempts int
}

func (m *Message) columns() []column {
	return []column{
		{"id", &m.Order}, {"tag", &m.ID}, {"group_id", &m.Group}, {"recipient", &m.Recipient}, {"sender", &m.From}, {"text", &m.Text},
		{"handed", millis{&m.Handed}}, {"patience", &m.Patience}, {"attempts", &m.Attempts},
	}
}

// Mail returns a group's waiting messages, oldest first.
func (t *Tx) Mail(group string) ([]Message, error) {
	return load[Message](t, "mail where group_id = ? order by id", group)
}

// SaveMessage adds or changes a message.
func (t *Tx) SaveMessage(m *Message) error { return t.save("mail", m.columns()) }

// RemoveMessage removes a message that has arrived.
func (t *Tx) RemoveMessage(m Message) error { return t.exec(`delete from mail where id = ?`, m.Order) }
