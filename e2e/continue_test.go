//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
)

// plantedKey has a shape that no CLI masks by itself.
const plantedKey = "glpat-" + "a1B2c3D4e5F6g7H8i9J0"

// everyPair asks for all thirty carries. Without it, each CLI is the source of one and the target of one.
var everyPair = os.Getenv("SKEIN_LAB_ALL_PAIRS") != ""

func targetsOf(from lab.CLI) []lab.CLI {
	i := slices.IndexFunc(lab.CLIs, func(cli lab.CLI) bool { return cli.Name == from.Name })
	others := slices.Concat(lab.CLIs[i+1:], lab.CLIs[:i])
	if everyPair {
		return others
	}
	return others[:1]
}

// conversation is a session of three turns, the second of which read a file. Its CLI is still running.
type conversation struct {
	*lab.Lab
	t   *testing.T
	cli lab.CLI
	id  string
	log string
}

// Each CLI holds its conversation once, and everything that continues a session is tried on it.
func TestContinueAConversation(t *testing.T) {
	lab.Each(t, lab.CLIs, func(t *testing.T, l *lab.Lab, cli lab.CLI) {
		l.Write(l.Repo+"/notes.txt", "the cluster is okapi-7\n"+plantedKey+"\n")
		mayRead := map[string][]string{"copilot": {"--allow-tool=shell"}, "gemini": {"--allowed-tools=run_shell_command"}}
		otherModel := map[string]string{"claude": "claude-haiku-4-5", "codex": "mock-2", "opencode": "mock/mock-2", "pi": "mock-2", "gemini": "gemini-2.5-flash-lite"}
		flags := mayRead[cli.Program]
		if model := otherModel[cli.Program]; model != "" {
			flags = append(flags, "--model", model)
		}
		agent := l.Start(cli, l.Repo, flags...)
		model := agent.Ask("the word is zebra").Model
		agent.Submit("read the notes\n" + cli.Shell("cat notes.txt") + "\n@@say they name a cluster")
		l.Model.Wait(mockmodel.Saw(mockmodel.Tool, "okapi-7"))
		c := &conversation{Lab: l, t: t, cli: cli, id: waitForSession(l).ID}
		c.logged("reply", "they name a cluster")
		agent.WaitGone(cli.Busy)
		agent.Ask("now forget the walrus")
		c.logged("reply", "ack: now forget the walrus")
		c.log = c.said(c.id)

		c.forkAtTip(model)
		c.forkAtCall(model)
		agent.Quit()
		c.compact(model)
		for _, to := range targetsOf(cli) {
			c.carry(to)
		}
		if after := c.said(c.id); after != c.log {
			t.Errorf("the source changed from\n%s\nto\n%s", c.log, after)
		}
		c.expectFamily()
	})
}

// expectFamily checks that every new session is the source's child, and that the summary left none in the list.
func (c *conversation) expectFamily() {
	var family []struct {
		Kind  string
		Depth int
	}
	c.SkeinJSON(&family, "tree", c.id)
	var got []string
	for _, member := range family {
		got = append(got, fmt.Sprintf("%d%s", member.Depth, member.Kind))
	}
	want := append([]string{"0", "1fork", "1branch", "1compact"}, slices.Repeat([]string{"1carry"}, len(targetsOf(c.cli)))...)
	if !slices.Equal(got, want) || len(listSessions(c.Lab)) != len(want) {
		c.t.Errorf("want only the family %q:\n%s", want, c.Skein("tree").Stdout+c.Skein("list").Stdout)
	}
}

func (c *conversation) forkAtTip(model string) {
	request := c.askAnew(c.cli, "now forget the walrus", "at the tip", "fork", c.id)
	expectInOrder(c.t, "a fork", request, "the word is zebra", "cat notes.txt", "okapi-7", "they name a cluster", "ack: now forget the walrus")
	if !request.Has(mockmodel.Tool, plantedKey) || request.Model != model {
		c.t.Errorf("a fork keeps the model %s and the tool's own result: %v", model, request)
	}
}

// A branch point at a call must take the call's result along, and nothing after that.
func (c *conversation) forkAtCall(model string) {
	entry := c.logged("tool_call", "cat notes.txt")
	request := c.askAnew(c.cli, "read the notes", "at the call", "fork", c.id+":"+entry, "--worktree", "--name", "side quest")
	expectInOrder(c.t, "a branch", request, "the word is zebra", "ack: the word is zebra", "cat notes.txt", "okapi-7")
	if body := string(request.Body); strings.Contains(body, "walrus") || request.Has(mockmodel.Assistant, "they name a cluster") || request.Model != model {
		c.t.Errorf("a branch keeps the model %s, and nothing after its entry: %v", model, request)
	}
	var branch struct{ Cwd string }
	if c.SkeinJSON(&branch, "show", "side quest"); branch.Cwd == c.Repo || c.Git(branch.Cwd, "branch", "--show-current") != "skein/side-quest" {
		c.t.Errorf("the branch runs in %s, which is not its worktree", branch.Cwd)
	}
}

func (c *conversation) compact(model string) {
	asked := mockmodel.Saw(mockmodel.User, "It is material to summarise")
	defer c.Model.Answer(asked, "We settled on the quagga plan.")()
	var made struct{ ID, Summary string }
	c.SkeinJSON(&made, "compact", c.id, "--keep", "2")
	if made.Summary != "model" {
		c.t.Fatalf("the summary is a %s: %v", made.Summary, c.Skein("compact", c.id, "--print"))
	}
	request := c.Model.Wait(asked)
	// Codex cannot be denied the tool with which it talks to its user.
	if tools := slices.DeleteFunc(request.Tools, func(tool string) bool { return strings.HasPrefix(tool, "message_user") }); len(tools) > 0 || request.Model != model {
		c.t.Errorf("the summary was asked of %s, want %s, with the tools %q", request.Model, model, tools)
	}
	expectInOrder(c.t, "the request for a summary", request, "the word is zebra")
	request = c.askAnew(c.cli, "now forget the walrus", "after the summary", "resume", made.ID)
	expectInOrder(c.t, "a compaction", request, "quagga plan", "read the notes", "okapi-7", "they name a cluster", "ack: now forget the walrus")
	if strings.Contains(string(request.Body), "zebra") || request.Model != model {
		c.t.Errorf("a compaction keeps the model %s, and none of the summarised turn: %v", model, request)
	}
}

func (c *conversation) carry(to lab.CLI) {
	request := c.askAnew(to, "now forget the walrus", "over in "+to.Program, carryArgs(c.id, to)...)
	expectInOrder(c.t, "a carry to "+to.Name, request,
		"the word is zebra", "ack: the word is zebra", "read the notes", "cat notes.txt", "okapi-7", "[REDACTED", "they name a cluster", "ack: now forget the walrus")
	if strings.Contains(string(request.Body), plantedKey) {
		c.t.Errorf("a secret was carried to %s", to.Name)
	}
}

func carryArgs(id string, to lab.CLI, more ...string) []string {
	if to.Name == lab.Pi.Name { // it never asks
		more = append(more, "--permissions", "all")
	}
	return append([]string{"carry", id, "--to", to.Name}, more...)
}

// askAnew runs skein outside tmux, waits for the history on the CLI's screen, and returns the request that a prompt makes.
func (c *conversation) askAnew(cli lab.CLI, shown, prompt string, args ...string) mockmodel.Request {
	c.t.Helper()
	agent := c.Open(c.Home, append([]string{"env", "-u", "TMUX", "skein"}, args...)...).Agent(cli)
	agent.WaitFor(shown)
	request := agent.Ask(prompt)
	c.Until("the new session to be on record", func() bool { return c.Skein("search", `"ack: `+prompt+`"`).Status == 0 })
	agent.Crash()
	return request
}

type loggedEntry struct {
	ID     string
	Blocks []struct{ Kind, Text string }
}

func (c *conversation) entries(id string) (entries []loggedEntry) {
	c.SkeinJSON(&entries, "log", id)
	return entries
}

// logged waits for an entry with a block, and returns its id.
func (c *conversation) logged(kind, text string) (id string) {
	c.t.Helper()
	c.Until(text+" in the log", func() bool {
		for _, entry := range c.entries(c.id) {
			for _, block := range entry.Blocks {
				if block.Kind == kind && strings.Contains(block.Text, text) {
					id = entry.ID
				}
			}
		}
		return id != ""
	})
	return id
}

// said returns a session's conversation with its entries' ids.
func (c *conversation) said(id string) string {
	data, _ := json.Marshal(slices.DeleteFunc(c.entries(id), func(e loggedEntry) bool { // plain data
		return !slices.ContainsFunc(e.Blocks, func(b struct{ Kind, Text string }) bool {
			return slices.Contains([]string{"prompt", "reply", "tool_call", "tool_result"}, b.Kind)
		})
	}))
	return string(data)
}

// expectInOrder checks that the texts follow one another in a request's messages and calls.
func expectInOrder(t *testing.T, what string, request mockmodel.Request, texts ...string) {
	t.Helper()
	var all strings.Builder
	for _, m := range request.Messages {
		for line := range strings.Lines(m.Text + "\n") {
			if !strings.HasPrefix(line, "@@") { // the script in a prompt names the call and the reply too
				all.WriteString(line)
			}
		}
		for _, call := range m.Calls {
			all.WriteString(call.Arguments + "\n")
		}
	}
	rest, found := all.String(), false
	for _, text := range texts {
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Errorf("in %s the model did not get %q in its place: %v", what, text, request)
			return
		}
	}
}
