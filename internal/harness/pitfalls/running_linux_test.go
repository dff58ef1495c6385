package pitfalls

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/proc"
)

// start runs an idle script of some name, in the home's environment and folder.
func (h *home) start(script string, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{h.Write("bin/"+script, "echo ready; read line\n")}, args...)...)
	cmd.Env, cmd.Dir = h.Env().Vars, h.Dir
	_, err := cmd.StdinPipe()
	h.Check(err)
	out, err := cmd.StdoutPipe()
	h.Check(err)
	h.Check(cmd.Start())
	h.Cleanup(func() { stop(cmd) })
	_, err = bufio.NewReader(out).ReadString('\n')
	h.Check(err)
	return cmd
}

func stop(cmd *exec.Cmd) { _, _ = cmd.Process.Kill(), cmd.Wait() }

func (h *home) wantState(when string, want catalog.State) {
	h.Helper()
	ref, err := h.open().Resolve(h.Context(), id)
	h.Check(err)
	h.equal("state "+when, ref.Session.State, want)
}

func TestProcessRecord(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "hi"))
	cmd := h.start("2.1.358")
	pid := cmd.Process.Pid
	write := func(start string) {
		h.Write(fmt.Sprintf(".claude/sessions/%d.json", pid), fmt.Sprintf(`{"pid":%d,"sessionId":%q%s}`, pid, id, start))
	}
	own := fmt.Sprintf(`,"procStart":%q`, proc.Process{PID: pid}.StartTicks())
	for start, want := range map[string]catalog.State{
		own:                catalog.Running,
		`,"procStart":"1"`: catalog.Resumable, // an earlier process had the pid
		fmt.Sprintf(`,"startedAt":%d`, time.Now().UnixMilli()): catalog.Running,
		`,"startedAt":1000000000000`:                           catalog.Resumable,
		"":                                                     catalog.Unknown,
		",":                                                    catalog.Resumable,
	} {
		write(start)
		h.wantState("with "+start, want)
	}
	write(own)
	stop(cmd)
	h.wantState("after a crash", catalog.Resumable)
}

func TestLocks(t *testing.T) {
	for harness, test := range map[string][2]string{
		"codex":   {"paginated", ".codex/thread-writer-locks/" + id + ".lock"},
		"copilot": {"folders", ".copilot/session-state/" + id + "/inuse.42.hold"},
	} {
		t.Run(harness, func(t *testing.T) {
			h := newHome(t)
			h.fixture(harness, test[0])
			lock, err := os.Open(h.Write(test[1], ""))
			h.Check(err)
			defer lock.Close()
			h.wantState("with a stale lock file", catalog.Resumable)
			h.Check(unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB))
			h.wantState("with the lock held", catalog.Running)
			running := h.list(core.Filter{States: []string{"running"}})
			h.equal("running sessions and holder", []int{len(running), running[0].PID}, []int{1, os.Getpid()})
			h.Check(unix.Flock(int(lock.Fd()), unix.LOCK_UN))
			h.wantState("with the lock freed", catalog.Resumable)
		})
	}
}

func TestCommandLines(t *testing.T) {
	for line, want := range map[string]catalog.State{
		"claude --resume " + id:                                             catalog.Running,
		"claude --resume=" + id:                                             catalog.Running,
		"node_modules/@anthropic-ai/claude-code/cli.js -r " + id:            catalog.Running,
		"claude --resume " + id + " --fork-session":                         catalog.Unknown,
		"claude --resume " + id + " --fork-session --session-id " + otherID: catalog.Resumable,
		"claude -- --resume " + id:                                          catalog.Unknown,
		"claude":                                                            catalog.Unknown,
		"claude --resume " + otherID:                                        catalog.Resumable,
		"claude mcp serve":                                                  catalog.Resumable,
		"claude daemon run":                                                 catalog.Resumable,
		"claude --help":                                                     catalog.Resumable,
		"codex resume " + id:                                                catalog.Resumable,
		"less " + id:                                                        catalog.Resumable,
	} {
		h := newHome(t)
		h.Write(file, user(0, "hi", in(h.Dir)))
		words := strings.Fields(line)
		h.start(words[0], words[1:]...)
		h.wantState("beside "+line, want)
	}
}

func TestProcessesElsewhere(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "hi"))
	newHome(t).start("claude", "--resume", id)
	h.wantState("beside a process of another home", catalog.Resumable)
	h.start("claude")
	h.wantState("beside a process in an unrelated folder", catalog.Resumable)
}

func TestPiCastsDoubtOnlyOnItsFolderAndOnLaterWrites(t *testing.T) {
	h := newHome(t)
	write := func(dir string, at time.Time) {
		path := h.Write(".pi/agent/sessions/--app--/now_"+id+".jsonl", fmt.Sprintf(`{"type":"session","version":3,"id":%q,"cwd":%q}
{"type":"message","id":"a1","parentId":null,"message":{"role":"user","content":"hi"}}
`, id, dir))
		h.Check(os.Chtimes(path, at, at))
	}
	h.start("pi")
	write(h.Path("below"), time.Now().Add(-time.Hour))
	h.wantState("in another folder", catalog.Resumable)
	write(h.Path("below"), time.Now().Add(time.Second))
	h.wantState("written to since pi began", catalog.Unknown)
	write(h.Dir, time.Now().Add(-time.Hour))
	h.wantState("in pi's folder", catalog.Unknown)
}

func TestAlreadyRunning(t *testing.T) {
	h := newHome(t)
	h.Write(file, user(0, "hi", in(h.Dir)))
	h.start("claude")
	plan, err := h.plan(core.LaunchOptions{})
	h.equal("warnings and error while unknown", []any{len(plan.Warnings), err}, []any{1, nil})

	cmd := h.start("claude", "--resume", id)
	_, err = h.plan(core.LaunchOptions{})
	h.refused(err, fmt.Sprint(cmd.Process.Pid), "fork", "--force")
	_, err = h.plan(core.LaunchOptions{Force: true})
	h.Check(err)
}
