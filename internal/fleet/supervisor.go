package fleet

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"skein/internal/store"
)

// SuperviseCommand is the hidden subcommand that runs a group's supervisor.
const SuperviseCommand = "__supervise"

const (
	lockFile = "supervisor.lock"
	wakeFile = "wake"

	heartbeat  = time.Second
	untilWoken = 24 * time.Hour
)

// poke wakes a group's supervisor, and reports whether there is one.
func (f Fleet) poke(group string) bool { return knock(f.file(group, wakeFile), "!") }

func (f Fleet) rouse(group string) {
	if !f.poke(group) {
		f.startSupervisor(group)
	}
}

// startSupervisor starts a candidate. If that fails, the next change or heartbeat starts another.
func (f Fleet) startSupervisor(group string) {
	self, err := os.Executable()
	if err != nil {
		return
	}
	cmd := exec.Command(self, SuperviseCommand, group)
	if f.options.NoCache {
		cmd.Args = append(cmd.Args, "--no-cache")
	}
	cmd.Env, cmd.Dir, cmd.SysProcAttr = f.options.Env.Vars, f.file(group, ""), ownSession()
	if cmd.Start() == nil {
		go cmd.Wait() //nolint:errcheck // it is only reaped
	}
}

// KeepSupervised replaces the supervisor of this agent's group whenever it is killed, until ctx ends or the agent does.
func (f Fleet) KeepSupervised(ctx context.Context) {
	for m, _ := f.self(); m != nil && sleep(ctx, 2*heartbeat, nil); {
		if !knock(f.file(m.Group, wakeFile), "") {
			if current, _ := f.self(); current != nil {
				f.startSupervisor(m.Group)
			}
		}
	}
}

// sleep reports false if ctx ended.
func sleep(ctx context.Context, d time.Duration, woken <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-woken:
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

// supervisor looks after one running group. Its main loop watches for exits, and wakes the chores:
// one for each member's mail and guardrails, and one for the merge queue. None waits for another.
type supervisor struct {
	Fleet
	group  string
	chores map[int64]chan struct{} // by member; zero is the merge queue
	busy   sync.WaitGroup
}

// Supervise is a group's supervisor until the group stops. It returns at once if there is one already.
func (f Fleet) Supervise(ctx context.Context, group string) error {
	election := flock.New(f.file(group, lockFile))
	if won, err := election.TryLock(); !won {
		return err
	}
	defer election.Close()
	pipe, err := listen(f.file(group, wakeFile))
	if err != nil {
		return err
	}
	defer pipe.Close()
	woken := make(chan struct{}, 1)
	go func() {
		for buffer := make([]byte, 512); ; nudge(woken) {
			if _, err := pipe.Read(buffer); err != nil {
				return
			}
		}
	}()
	s := &supervisor{Fleet: f, group: group, chores: map[int64]chan struct{}{}}
	chores, finish := context.WithCancel(ctx)
	defer s.busy.Wait()
	defer finish()
	for {
		l, err := s.snapshot(group)
		if err != nil {
			return err // the agents' servers start another, for as long as there are any
		}
		if stopped, err := s.noticeExits(ctx, l); stopped || err != nil {
			return err
		}
		s.wakeChores(chores, l)
		if !awaitNews(ctx, l, woken) {
			return nil
		}
	}
}

func nudge(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

// awaitNews returns when the record has changed or a member's process has gone. Meanwhile it reads no database.
func awaitNews(ctx context.Context, l *ledger, woken <-chan struct{}) bool {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-woken:
			return true
		case <-ticker.C:
			if l.find(func(m *store.Member) bool { return present(m) && !l.alive(m) }) != nil {
				return true
			}
		}
	}
}

func (s *supervisor) wakeChores(ctx context.Context, l *ledger) {
	if l.orchestrated() {
		s.wake(ctx, 0, s.mergeNext)
	}
	for _, m := range l.members {
		if m.State == store.Live {
			s.wake(ctx, m.Member, (&attendant{supervisor: s, id: m.Member}).attend)
		}
	}
}

// wake runs a chore now, or as soon as its present run ends. A chore returns how long it can sleep.
func (s *supervisor) wake(ctx context.Context, id int64, chore func(context.Context) (time.Duration, error)) {
	if woken, running := s.chores[id]; running {
		nudge(woken)
		return
	}
	woken := make(chan struct{}, 1)
	s.chores[id] = woken
	s.busy.Go(func() {
		for logged := ""; ctx.Err() == nil; {
			rest, err := chore(ctx)
			if err == nil {
				sleep(ctx, rest, woken)
				continue
			}
			if err.Error() != logged && ctx.Err() == nil && s.note(s.group, eventFailure, fromSkein, "%v", err) == nil {
				logged = err.Error()
			}
			sleep(ctx, heartbeat, nil)
		}
	})
}
