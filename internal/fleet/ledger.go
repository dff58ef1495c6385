package fleet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/config"
	"skein/internal/deliver"
	"skein/internal/store"
)

// ledger is a group's record inside one transaction. Changes to the group and
// its members are saved with it, together with what was logged.
type ledger struct {
	store.Group
	tx       *store.Tx // nil in a snapshot
	settings config.Group
	members  []*store.Member
	head     *store.Member
	launches map[int64]store.Launch
	now      time.Time

	damage  string // what is wrong with the record, if anything
	saved   map[int64]store.Member
	history []byte
	failure error // of the first write that failed
}

func openLedger(tx *store.Tx, group store.Group) *ledger {
	l := &ledger{Group: group, tx: tx, now: time.Now(), launches: map[int64]store.Launch{}, saved: map[int64]store.Member{}}
	err := json.Unmarshal([]byte(group.Settings), &l.settings)
	if _, invalid := l.settings.Check(); err != nil || invalid != nil {
		l.settings, l.damage = config.DefaultGroup(), "its settings are damaged"
	}
	members, err := tx.Members(group.ID)
	for _, m := range members {
		l.members, l.saved[m.Member] = append(l.members, &m), m
		if m.Launch == 0 || m.State == store.Ended {
			continue
		}
		if launch, _ := tx.Launch(m.Launch); launch != nil { // one that ended long ago is dropped
			l.launches[m.Launch] = *launch
		}
	}
	if l.head = l.member(group.Head); l.head == nil {
		l.head, l.damage = &store.Member{}, "its head is missing from its roster"
	}
	if err != nil {
		l.damage = "its roster is damaged: " + err.Error()
	}
	return l
}

func findLedger(tx *store.Tx, id string) (*ledger, error) {
	group, err := tx.Group(id)
	if group == nil {
		return nil, cmp.Or(err, errNoGroup(id))
	}
	return openLedger(tx, *group), nil
}

func errNoGroup(id string) error {
	return fmt.Errorf("there is no group %q; skein group list shows them all", id)
}

// read looks at a group's record.
func (f Fleet) read(id string, look func(*ledger) error) error {
	found := false
	err := f.store.View(func(tx *store.Tx) error {
		l, err := findLedger(tx, id)
		if found = true; err != nil {
			return err
		}
		return look(l)
	})
	if err == nil && !found {
		return errNoGroup(id)
	}
	return err
}

// snapshot returns a group and its members as they are now.
func (f Fleet) snapshot(id string) (copied *ledger, err error) {
	err = f.read(id, func(l *ledger) error {
		copied, l.tx = l, nil
		return nil
	})
	return copied, err
}

// change edits a group's record, whole or not at all, and lets its supervisor know.
func (f Fleet) change(id string, edit func(*ledger) error) error {
	watched := false
	err := f.store.Update(func(tx *store.Tx) error {
		l, err := findLedger(tx, id)
		if err != nil {
			return err
		}
		if err := edit(l); err != nil {
			return err
		}
		watched = l.needsSupervisor()
		return f.commit(l)
	})
	if err == nil && !f.poke(id) && watched {
		f.startSupervisor(id)
	}
	return err
}

func (f Fleet) commit(l *ledger) error {
	for _, m := range l.members {
		if *m != l.saved[m.Member] {
			l.check(l.tx.SaveMember(m))
		}
	}
	if l.failure == nil && len(l.history) > 0 {
		l.Active = l.now
		l.check(f.appendHistory(l))
	}
	return cmp.Or(l.failure, l.tx.SaveGroup(&l.Group))
}

// check fails the transaction, at its end, if a write did.
func (l *ledger) check(err error) { l.failure = cmp.Or(l.failure, err) }

func (l *ledger) orchestrated() bool { return l.Integration != "" }

// headKind holds for a group whose head is missing too.
func (l *ledger) headKind() string {
	if l.orchestrated() {
		return orchestrator
	}
	return lead
}

func (l *ledger) find(holds func(*store.Member) bool) *store.Member {
	if i := slices.IndexFunc(l.members, holds); i >= 0 {
		return l.members[i]
	}
	return nil
}

func (l *ledger) member(id int64) *store.Member {
	return l.find(func(m *store.Member) bool { return m.Member == id })
}

func (l *ledger) named(name string) *store.Member {
	return l.find(func(m *store.Member) bool { return strings.EqualFold(m.Name, strings.TrimSpace(name)) })
}

// present reports whether a member is recorded as running, or about to.
func present(m *store.Member) bool { return m.State == store.Live || m.State == store.Starting }

// alive is present, checked against the system's processes.
func (l *ledger) alive(m *store.Member) bool {
	if m.State == store.Starting {
		return runs(m.StarterPID, m.StarterID)
	}
	launch := l.launches[m.Launch]
	return m.State == store.Live && launch.Ended.IsZero() && runs(launch.PID, launch.PIDStarted)
}

func (l *ledger) needsSupervisor() bool {
	return l.find(func(m *store.Member) bool { return m.State == store.Live }) != nil
}

// fromSkein is the sender of what skein itself has to say.
const fromSkein = "skein"

// post stores a message, for the supervisor to deliver.
func (l *ledger) post(from string, to *store.Member, format string, args ...any) {
	message := store.Message{ID: deliver.NewID(), Group: l.ID, Recipient: to.Member, From: from, Text: fmt.Sprintf(format, args...)}
	l.check(l.tx.SaveMessage(&message))
	l.log(eventMessage, from, "%s to %s: %s", message.ID, to.Name, message.Text)
}

// mailFor returns the messages that wait for a member, oldest first.
func (l *ledger) mailFor(m *store.Member) []store.Message {
	mail, err := l.tx.Mail(l.ID)
	l.check(err)
	return slices.DeleteFunc(mail, func(message store.Message) bool { return message.Recipient != m.Member })
}
