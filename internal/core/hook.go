package core

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"skein/internal/harness"
	"skein/internal/osenv"
	"skein/internal/proc"
	"skein/internal/safefile"
	"skein/internal/store"
)

// HookCommand is the hidden subcommand that the hooks of a launch call.
const HookCommand = "__hook"

// heard is the last that a launch's hooks have told. It changes with each tool call and
// matters only while the launch runs, so it is a file in its folder and not a row.
type heard struct {
	Event   harness.Event `json:"event"`
	Session string        `json:"session"`
	At      time.Time     `json:"at"`
}

func heardPath(env osenv.Env, launch int64) string {
	return filepath.Join(LaunchFolder(env, launch), "heard.json")
}

func lastHeard(env osenv.Env, launch int64) (last heard) {
	if data, err := os.ReadFile(heardPath(env, launch)); err == nil {
		_ = json.Unmarshal(data, &last) // a damaged one has told nothing
	}
	return last
}

// state is what the event says of an agent whose screen is not recognised.
func (h heard) state() harness.State {
	return map[harness.Event]harness.State{
		harness.Busy: harness.Working, harness.Asking: harness.NeedsYou, harness.Stopped: harness.Idle, harness.Interrupted: harness.Idle,
	}[h.Event]
}

// hookFor returns the command that a launch's hooks run, or nil if skein cannot find itself.
func hookFor(h harness.Harness) []string {
	self, err := os.Executable()
	if err != nil {
		return nil
	}
	return []string{self, HookCommand, h.Info().Program}
}

// Hear takes one call of a hook. It walks the stores only if the pane's border may have to change.
func Hear(ctx context.Context, env osenv.Env, h harness.Harness, event string, payload []byte) error {
	equipper, ok := h.(harness.Equipper)
	id, _ := strconv.ParseInt(env.Get(launchVariable), 10, 64)
	if !ok || id <= 0 {
		return nil
	}
	signal, ok := equipper.Signal(event, payload)
	if !ok || signal.Event == harness.Closed {
		return nil
	}
	database := store.In(env.DataDir())
	var l *store.Launch
	if err := database.View(func(tx *store.Tx) (err error) { l, err = tx.Launch(id); return err }); err != nil || l == nil || l.Session.Harness != h.Info().Name {
		return err
	}
	moved := signal.Session != "" && signal.Session != l.Session.ID
	if moved && calledByNested(h, l.PID) {
		return nil
	}
	if moved {
		l.Session.ID = signal.Session
		if err := database.Update(func(tx *store.Tx) error { return follow(tx, id, l.Session, false) }); err != nil {
			return err
		}
	}
	now := heard{Event: signal.Event, Session: l.Session.ID, At: time.Now()}
	if signal.Event == harness.Compacted {
		now.Event = lastHeard(env, id).Event
	}
	data, _ := json.Marshal(now) // it always encodes
	if err := safefile.Replace(heardPath(env, id), data); err != nil {
		return err
	}
	if l.Place.Pane == "" || !moved && (signal.Event != harness.Stopped || l.Member != 0) { // a turn may have given it a title
		return nil
	}
	c, err := Open(Options{Env: env, Once: true, NoCache: env.Get(noCacheVariable) != ""})
	if err != nil {
		return err
	}
	defer c.Close()
	c.relabelPane(ctx, *l)
	return nil
}

// calledByNested reports whether the hook's caller is a CLI that the launch's own has started, and which inherited its settings.
func calledByNested(h harness.Harness, launch int) bool {
	processes, _ := proc.NewTable().Running(h.Info().Program)
	runs, inside := 0, false // a launcher and its child are one run
	for pid := os.Getppid(); pid > 1; pid = (proc.Process{PID: pid}).Parent() {
		isCLI := slices.ContainsFunc(processes, func(p proc.Process) bool { return p.PID == pid })
		if isCLI && !inside {
			runs++
		}
		if inside = isCLI; pid == launch {
			break
		}
	}
	return runs > 1
}
