package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"skein/internal/core"
	"skein/internal/store"
)

// OpenManager opens an orchestration's manager, or returns its pane if it is open. With no harness given, it is the one that it had.
func (f Fleet) OpenManager(ctx context.Context, group string, options ResumeOptions) (Opened, error) {
	var m *store.Member
	h, open := options.Harness, false
	err := f.change(group, func(l *ledger) error {
		if !l.orchestrated() {
			return fmt.Errorf("%w, so there is nothing to manage; talk to the lead", errLeadHasNoBoard)
		} else if !l.alive(l.head) {
			return l.errStopped()
		}
		m = l.find(func(m *store.Member) bool { return m.Kind == manager })
		switch open = m != nil && l.alive(m); {
		case open:
		case m == nil:
			m = l.enrol(manager, manager, manager, cmp.Or(h, harnessOf(l.head)))
		case h != nil && h != harnessOf(m):
			m.Session = store.Key{Harness: h.Info().Name}
		}
		if options.Prompt != "" {
			l.post(person, m, "%s", options.Prompt)
		}
		if open {
			return nil
		}
		l.renew(m)
		m.Dir, m.Permissions = l.Dir, l.level(manager)
		l.log(eventSpawn, person, "%s on %s", m.Name, m.Session.Harness)
		return nil
	})
	if err != nil {
		return Opened{}, err
	} else if open {
		return f.paneOf(ctx, group, m.Member)
	}
	return f.reopen(ctx, group, m.Member, core.LaunchOptions{Args: options.Args})
}

// TellRequest is a manager's message.
type TellRequest struct {
	Text string `json:"text"`
}

func (a Agent) tell(_ context.Context, request TellRequest) (string, error) {
	if strings.TrimSpace(request.Text) == "" {
		return "", errors.New("text is empty")
	}
	return "The message is on its way.", a.act(func(l *ledger, m *store.Member) error {
		l.post(m.Name, l.head, "%s", request.Text)
		return nil
	})
}
