package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/deliver"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/proc"
	"skein/internal/store"
)

// ServerFlag makes skein mcp serve the tools of the agent that started it.
const ServerFlag = "group"

// enrol adds a member, whom this process is about to start.
func (l *ledger) enrol(name, role, kind string, h harness.Harness) *store.Member {
	m := &store.Member{
		Membership: store.Membership{Group: l.ID, Role: role, Kind: kind, Standing: roleOf(kind).standing},
		Name:       name, Session: store.Key{Harness: h.Info().Name}, Dir: l.Dir, Spawned: l.now,
	}
	for n := 2; l.named(m.Name) != nil || strings.EqualFold(m.Name, fromSkein) || strings.EqualFold(m.Name, person); n++ {
		m.Name = fmt.Sprint(name, "-", n)
	}
	l.check(l.tx.SaveMember(m))
	l.members = append(l.members, m)
	l.renew(m)
	return m
}

// renew gives a member a fresh identity, for a launch by this process.
func (l *ledger) renew(m *store.Member) {
	self := proc.Process{PID: os.Getpid()}
	m.State, m.StarterPID, m.StarterID = store.Starting, self.PID, self.Identity()
	m.Identity, m.Since, m.Alarms, m.Held = rand.Text(), l.now, 0, ""
	for _, message := range l.mailFor(m) {
		message.Attempts, message.Patience = 0, min(message.Patience, relaunchPatience)
		l.check(l.tx.SaveMessage(&message))
	}
}

// harnessOf returns a member's CLI, or nil if its record is damaged.
func harnessOf(m *store.Member) harness.Harness {
	h, _ := all.Find(m.Session.Harness)
	return h
}

// beside returns the fleet as seen from the tmux server of a group's head.
func (f Fleet) beside(l *ledger) Fleet {
	socket := l.launches[l.head.Launch].Place.Socket
	if l.head.State == store.Live && !strings.HasPrefix(f.options.Env.Get("TMUX"), socket+",") {
		f.options.Env = f.options.Env.With([]string{"TMUX=" + socket + ",0,0"}, []string{"TMUX_PANE"})
	}
	return f
}

// reopen starts a member who is Starting: on its session if that was written, and otherwise afresh. If that fails, it is ended.
func (f Fleet) reopen(ctx context.Context, group string, id int64, options core.LaunchOptions) (opened Opened, err error) {
	defer func() {
		if err != nil {
			_ = f.change(group, func(l *ledger) error { // else the supervisor does, when this process has gone
				l.unstart(l.member(id), err)
				return nil
			})
		}
	}()
	l, err := f.snapshot(group)
	if err != nil {
		return opened, err
	}
	m := l.member(id)
	c, s, err := f.beside(l).awaitRelease(ctx, m)
	if err != nil {
		return opened, err
	}
	defer c.Close()
	if _, err := os.Stat(m.Dir); err != nil {
		return opened, fmt.Errorf("the folder of %s is gone: %s", m.Name, m.Dir)
	}
	options.Dir, options.Model, options.Permissions, options.Confined = m.Dir, m.Model, m.Permissions, m != l.head
	var plan core.Plan
	if s != nil {
		plan, err = c.PlanResume(s, options)
		plan.Warnings = nil // that another process might hold it: the group knows
	} else {
		plan, err = f.planFresh(ctx, c, m, options)
	}
	if err != nil {
		return opened, err
	}
	return f.open(ctx, c, group, id, plan)
}

// awaitRelease looks up a member's session, and gives the CLI that held it time to go: one can outlast its pane.
func (f Fleet) awaitRelease(ctx context.Context, m *store.Member) (*core.Core, *catalog.Session, error) {
	for deadline := time.Now().Add(15 * time.Second); ; {
		c, err := core.Open(f.options)
		if err != nil {
			return nil, nil, err
		}
		s := sessionOf(ctx, c, m)
		if s == nil || s.State != catalog.Running || time.Now().After(deadline) || !sleep(ctx, 200*time.Millisecond, nil) {
			return c, s, nil
		}
		c.Close()
	}
}

// planFresh plans a new session for a member, whose oldest message becomes its first prompt.
func (f Fleet) planFresh(ctx context.Context, c *core.Core, m *store.Member, options core.LaunchOptions) (core.Plan, error) {
	err := f.change(m.Group, func(l *ledger) error {
		l.member(m.Member).Session.ID = ""
		if m.Duty != store.Free && !slices.ContainsFunc(l.mailFor(m), func(message store.Message) bool { return message.Text == m.Brief }) {
			l.post(l.head.Name, m, "%s", m.Brief) // it went with the conversation
		}
		options.Prompt = l.takeFirst(l.member(m.Member))
		return nil
	})
	if err != nil {
		return core.Plan{}, err
	}
	return planStart(ctx, c, harnessOf(m), core.StartOptions{LaunchOptions: options})
}

// takeFirst hands over a member's oldest message as the prompt of its launch. One too long for a command line is mailed.
func (l *ledger) takeFirst(m *store.Member) string {
	const longest, patience = 64 << 10, 20 * time.Second
	mail := l.mailFor(m)
	if len(mail) == 0 || len(mail[0].Text) > longest {
		return ""
	}
	l.handed(mail[0], m, "as its first prompt", patience)
	return envelope(mail[0]).Envelope()
}

func envelope(m store.Message) deliver.Message {
	return deliver.Message{ID: m.ID, From: m.From, Text: m.Text}
}

// open launches a member with its role's equipment, and dresses its pane.
func (f Fleet) open(ctx context.Context, c *core.Core, group string, id int64, plan core.Plan) (opened Opened, err error) {
	self, err := os.Executable()
	if err != nil {
		return opened, err
	}
	layout := flock.New(f.file(group, "layout.lock")) // two splits of one pane would squeeze it
	if err := layout.Lock(); err != nil {
		return opened, err
	}
	defer layout.Close()
	l, err := f.snapshot(group)
	if err != nil {
		return opened, err
	}
	m := l.member(id)
	if m == nil || m.State != store.Starting {
		return opened, errors.New("it was ended while it started")
	}
	plan.Member, plan.Command.Set = id, append(plan.Command.Set, identityVariable+"="+m.Identity)
	plan.Equipment = harness.Equipment{
		Server: []string{self, "mcp", "--" + ServerFlag}, Briefing: l.briefing(m, c.Config.Roles), NoSubagents: true, Commit: m.Branch != "",
	}
	if m != l.head && plan.Name.Text == "" && m.Session.ID == "" {
		plan.Name = store.Name{Text: m.Name, Minted: true}
	}
	f.closePane(ctx, m.Launch)
	if err := os.RemoveAll(f.offerMark(m)); err != nil {
		return opened, err
	}
	opened = Opened{Group: group, Warnings: plan.Warnings}
	opened.Opened, err = c.OpenPane(ctx, plan, l.place(ctx, c.Tmux(), m, f.session), func(warning string) { opened.Warnings = append(opened.Warnings, warning) })
	if err != nil {
		return opened, err
	}
	l.badge(ctx, c.Tmux(), opened.Pane.ID, m)
	f.rouse(group)
	return opened, nil
}
