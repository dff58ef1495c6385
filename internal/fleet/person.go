package fleet

import (
	"context"
	"errors"
	"strings"

	"skein/internal/core"
	"skein/internal/store"
)

// AskRequest is a question for the person.
type AskRequest struct {
	Question string `json:"question"`
}

func (a Agent) ask(_ context.Context, request AskRequest) (string, error) {
	if strings.TrimSpace(request.Question) == "" {
		return "", errors.New("question is empty")
	}
	return "The person sees that you need them. End your turn with the question; their answer comes as a prompt.",
		a.act(func(l *ledger, _ *store.Member) error {
			l.askPerson(a.Name, request.Question)
			return nil
		})
}

func (l *ledger) askPerson(by, question string) {
	l.head.Question, l.head.Asked = paragraphs(l.head.Question, question), l.now
	l.log(eventMessage, by, "to the person: %s", question)
}

// Prompt gives an agent the person's text. To a head that has asked a question, it is the answer.
func (f Fleet) Prompt(ctx context.Context, c *core.Core, a core.Agent, text string) (answered bool, err error) {
	if a.Heads() {
		if group, err := f.Describe(ctx, c, a.Group); err == nil && group.NeedsYou {
			return true, f.Answer(a.Group, text)
		}
	}
	return false, c.PromptAgent(ctx, a, text)
}

// Answer sends a group's head a message from the person, which settles what it asked. If the group is stopped, it waits.
func (f Fleet) Answer(group, text string) error {
	if err := f.personOnly("answer for the person"); err != nil {
		return err
	} else if strings.TrimSpace(text) == "" {
		return errors.New("the answer is empty")
	}
	return f.change(group, func(l *ledger) error {
		l.head.Question = ""
		l.post(person, l.head, "%s", text)
		return nil
	})
}
