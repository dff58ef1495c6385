package session

import "strings"

// Said is one message of a conversation that is on its way into a new session.
type Said struct {
	Kind  Kind // Reply for the model's; any other is in the user's role
	Text  string
	Calls []Call // what a reply went on to run
}

// Call is a tool call and what it returned.
type Call struct {
	Tool   string
	Input  string // as recorded: JSON, or plain text
	Output string
	Failed bool
	Files  []string // that it edits
}

// The openings that mark, in any harness's history, text that skein put there.
const (
	summaryOpening = "[Summary of the earlier conversation]\n"
	contextOpening = "[Context gathered earlier]\n"
)

// Body returns the text that a model is given, without the calls.
func (s Said) Body() string {
	switch s.Kind {
	case Compaction:
		return summaryOpening + s.Text
	case Context:
		return contextOpening + s.Text
	}
	return s.Text
}

// Unmark undoes Body: a summary or context that skein stored in the user's role is no prompt.
func (b *Block) Unmark() {
	if b.Kind != Prompt {
		return
	}
	if text, ok := strings.CutPrefix(b.Text, summaryOpening); ok {
		b.Kind, b.Text = Compaction, text
	} else if text, ok := strings.CutPrefix(b.Text, contextOpening); ok {
		b.Kind, b.Text, b.Tool = Context, text, "carried"
	}
}

// Flat returns the text with the calls spelled out, for a CLI that takes only its own tools' calls.
func (s Said) Flat() string {
	if len(s.Calls) == 0 {
		return s.Body()
	}
	var text strings.Builder
	text.WriteString(s.Body())
	for _, call := range s.Calls {
		if text.Len() > 0 {
			text.WriteString("\n\n")
		}
		outcome := "returned"
		if call.Failed {
			outcome = "failed"
		}
		text.WriteString("[Called the tool " + call.Tool + "]\n")
		fence(&text, call.Input)
		text.WriteString("\n[It " + outcome + "]\n")
		fence(&text, call.Output)
	}
	return text.String()
}

// fence quotes text so that nothing in it can pass for the reply around it.
func fence(into *strings.Builder, text string) {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += marks
	}
	for _, piece := range [...]string{marks, "\n", strings.TrimSuffix(text, "\n"), "\n", marks} {
		into.WriteString(piece)
	}
}

// Flatten spells out all calls and joins the replies that follow one another, since some providers want the roles to alternate.
func Flatten(messages []Said) []Said {
	var flat []Said
	for len(messages) > 0 {
		kind, texts := Prompt, []string{messages[0].Flat()}
		if messages[0].Kind == Reply {
			for kind = Reply; len(texts) < len(messages) && messages[len(texts)].Kind == Reply; {
				texts = append(texts, messages[len(texts)].Flat())
			}
		}
		flat, messages = append(flat, Said{Kind: kind, Text: strings.Join(texts, "\n\n")}), messages[len(texts):]
	}
	return flat
}

// Role returns the name that most formats have for the speaker.
func (s Said) Role() string {
	if s.Kind == Reply {
		return "assistant"
	}
	return "user"
}
