package carry

import (
	"context"
	"strings"

	"skein/internal/session"
)

// History is a conversation as a new session can inherit it.
type History struct {
	Context   string // facts that the agent gathered; a summary never replaces them
	Summary   string // of what came before the exchanges
	Exchanges []Exchange
	Lost      Lost

	earlier earlier
}

// earlier stands for the messages between the summary and the exchanges, which were too many to hold.
type earlier struct {
	exchanges int  // that went whole
	partly    bool // the first exchange that is held lacks its middle; its opening message is in both
	tokens    int64
	digest    digest
	// replay reads the messages again.
	replay func(context.Context, func(session.Said)) error
}

// Exchange is a prompt and all that followed it.
type Exchange []session.Said

// Lost counts what a history lacks of its source.
type Lost struct {
	Images    int `json:"images"`
	Reasoning int `json:"reasoning"`
	Shortened int `json:"shortened"` // tool inputs and outputs cut to their start and end
	Secrets   int `json:"secrets"`   // texts in which one was masked
	Summed    int `json:"summarised_by_source"`
}

// Messages returns the history in the order that a new session holds it.
func (h *History) Messages() []session.Said {
	var messages []session.Said
	if h.Context != "" {
		messages = append(messages, session.Said{Kind: session.Context, Text: h.Context})
	}
	if h.Summary != "" {
		messages = append(messages, session.Said{Kind: session.Compaction, Text: h.Summary})
	}
	for _, exchange := range h.Exchanges {
		for _, said := range exchange {
			if said.Kind == session.Shell { // only a model can make a call
				said = session.Said{Kind: session.Shell, Text: said.Flat()}
			}
			if said.Kind == session.Reply && len(messages) == 0 {
				messages = append(messages, session.Said{Kind: session.Message, Text: "[The start of this conversation is not on record]"})
			}
			messages = append(messages, said)
		}
	}
	return messages
}

// Text spells out the history for a person or a model to read. The heading comes first, so
// that as another session's prompt the text is never taken for that session's own summary.
func (h *History) Text(source string) string {
	texts := []string{"[From the conversation " + source + "]"}
	for _, said := range h.Messages() {
		texts = append(texts, paragraph(said))
	}
	return strings.Join(texts, "\n\n")
}

func paragraph(said session.Said) string {
	switch said.Kind {
	case session.Reply:
		return "[Assistant]\n" + said.Flat()
	case session.Prompt, session.Shell, session.Message:
		return "[User]\n" + said.Flat()
	}
	return said.Flat()
}
