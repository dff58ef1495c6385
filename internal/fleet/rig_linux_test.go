package fleet_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skein/internal/fleet"
	"skein/internal/lab"
	"skein/internal/store"
)

func TestMain(m *testing.M) { lab.MainWithStandIn(m) }

// rig is a group of stand-in agents, with real skein, git and tmux. The test calls each agent's tools for it.
type rig struct {
	*lab.Lab
	t  *testing.T
	id string
}

type args = map[string]any

func newRig(t *testing.T) *rig {
	t.Parallel()
	return &rig{Lab: lab.New(t), t: t}
}

// start opens a group, and returns it and its head once that has a transcript.
func (r *rig) start(command ...string) (*rig, *agent) {
	r.t.Helper()
	started := *r
	started.id = r.skein(append(command, "--detach", "--prompt", "the goal")...)
	r.t.Cleanup(func() {
		if r.t.Failed() {
			r.t.Logf("%+v\n%s", started.members(), started.try("group", "log", started.id).Stdout)
		}
	})
	head := started.agent(started.members()[0].Name)
	head.hears("the goal")
	return &started, head
}

func startLead(t *testing.T, flags ...string) (*rig, *agent) {
	return newRig(t).start(append([]string{"lead", "claude"}, flags...)...)
}

func startOrchestrator(t *testing.T, flags ...string) (*rig, *agent) {
	return newRig(t).start(append([]string{"group", "start", "claude"}, flags...)...)
}

func (r *rig) skein(words ...string) string {
	r.t.Helper()
	return r.Output(r.Repo, append([]string{"skein"}, words...)...)
}

func (r *rig) try(words ...string) lab.Result {
	return r.Run(r.Repo, append([]string{"skein"}, words...)...)
}

// refuses runs a command that must fail and say why.
func (r *rig) refuses(why string, words ...string) {
	r.t.Helper()
	if result := r.try(words...); result.Status != 2 || !strings.Contains(result.Stderr, why) {
		r.t.Fatalf("skein %q: want a refusal with %q, got %v", words, why, result)
	}
}

func (r *rig) database() store.Store { return store.In(r.Path(".local/share/skein")) }

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) members() (members []store.Member) {
	r.must(r.database().View(func(tx *store.Tx) (err error) {
		members, err = tx.Members(r.id)
		return err
	}))
	return members
}

func (r *rig) log() string { return r.skein("group", "log", r.id) }

func (r *rig) logs(text string) {
	r.t.Helper()
	r.Until(fmt.Sprintf("the history to say %q", text), func() bool { return strings.Contains(r.log(), text) })
}

func (r *rig) group() (g fleet.Group) {
	r.SkeinJSON(&g, "group", "show", r.id)
	return g
}

func (r *rig) task(id int) (task fleet.Task) {
	r.SkeinJSON(&task, "group", "board", r.id, "--task", fmt.Sprint(id))
	return task
}

func (r *rig) awaitDone(id int) {
	r.t.Helper()
	r.Until(fmt.Sprintf("task %d to be done", id), func() bool { return r.task(id).Status == store.Done })
}

func (r *rig) supervisors() []int {
	return slices.DeleteFunc(r.Processes(), func(pid int) bool {
		argv, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		return !strings.Contains(string(argv), fleet.SuperviseCommand+"\x00"+r.id)
	})
}

func (r *rig) killSupervisor() {
	var pids []int
	r.Until("a supervisor", func() bool { pids = r.supervisors(); return len(pids) > 0 })
	for _, pid := range pids {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

func (r *rig) want(got string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			r.t.Fatalf("want %q in:\n%s", part, got)
		}
	}
}

// agent is a member as it was launched, with a connection to tools that have its identity.
type agent struct {
	*rig
	store.Member
	*lab.Pane
	tools *sdk.ClientSession
}

func (r *rig) member(name string) store.Member {
	r.t.Helper()
	members := r.members()
	i := slices.IndexFunc(members, func(m store.Member) bool { return m.Name == name })
	if i < 0 {
		r.t.Fatalf("no member %q among %+v", name, members)
	}
	return members[i]
}

func (r *rig) agent(name string) *agent {
	r.t.Helper()
	a := &agent{rig: r, Member: r.member(name)}
	r.must(r.database().View(func(tx *store.Tx) error {
		launch, err := tx.Launch(a.Launch)
		a.Pane = r.Pane(launch.Place.Pane)
		return err
	}))
	a.WaitFor("❯")
	server := r.Command(a.Dir, "SKEIN_AGENT="+a.Identity, "skein", "mcp", "--group")
	var err error
	a.tools, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(r.t.Context(), &sdk.CommandTransport{Command: server}, nil)
	r.must(err)
	return a
}

func (a *agent) attempt(tool string, arguments args) (text string, ok bool) {
	result, err := a.tools.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err.Error(), false
	}
	return result.Content[0].(*sdk.TextContent).Text, !result.IsError
}

func (a *agent) call(tool string, arguments args) string {
	a.t.Helper()
	text, ok := a.attempt(tool, arguments)
	if !ok {
		a.t.Fatalf("%s of %s failed: %s", tool, a.Name, text)
	}
	return text
}

func (a *agent) isRefused(why, tool string, arguments args) {
	a.t.Helper()
	if text, ok := a.attempt(tool, arguments); ok || !strings.Contains(text, why) {
		a.t.Fatalf("%s of %s: want a refusal with %q, got %q", tool, a.Name, why, text)
	}
}

func (a *agent) offered() (names []string) {
	listed, err := a.tools.ListTools(a.t.Context(), nil)
	a.must(err)
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return names
}

func (a *agent) born(tool string, arguments args) *agent {
	a.t.Helper()
	var spawned fleet.Spawned
	a.must(json.Unmarshal([]byte(a.call(tool, arguments)), &spawned))
	return a.agent(spawned.Agent)
}

func (a *agent) spawn(name string) *agent {
	a.t.Helper()
	return a.born("spawn_agent", args{"name": name, "task": "the task of " + name})
}

func (a *agent) transcript() string {
	return a.Path(".claude/projects/stand-in/" + a.Session.ID + ".jsonl")
}

// heard returns all the text of its conversation.
func (a *agent) heard() (text string) {
	data, _ := os.ReadFile(a.transcript())
	for line := range strings.Lines(string(data)) {
		var record struct{ Message struct{ Content string } }
		_ = json.Unmarshal([]byte(line), &record) // a reply has no such text
		text += record.Message.Content + "\n"
	}
	return text
}

func (a *agent) hears(text string) {
	a.t.Helper()
	a.Lab.Until(fmt.Sprintf("%s to hear %q", a.Name, text), func() bool { return strings.Contains(a.heard(), text) })
}

func (a *agent) enter(line, shown string) {
	a.Type(line)
	a.Press("Enter")
	if shown != "" {
		a.WaitFor(shown)
	}
}

func (a *agent) commit(file, text string) {
	a.Write(filepath.Join(a.Worktree, file), text)
	a.Git(a.Worktree, "add", ".")
	a.Git(a.Worktree, "commit", "-qm", "Change "+file)
}

func (a *agent) done(text string) { a.call("report", args{"status": "done", "text": text}) }

func (a *agent) open() bool {
	return slices.ContainsFunc(a.Panes(), func(p *lab.Pane) bool { return p.ID == a.ID })
}

func (a *agent) awaitClosed() {
	a.t.Helper()
	a.Lab.Until("the pane of "+a.Name+" to close", func() bool { return !a.open() })
}
