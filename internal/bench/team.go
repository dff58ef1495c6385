package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skein/internal/harness/all"
	"skein/internal/lab/standin"
	"skein/internal/osenv"
	"skein/internal/store"
)

// A team is a lead on a tmux server of its own. Its agents are stand-ins, which leaves only skein's
// share of the time. They write to a scratch home, and the corpus is there as extra roots.
type team struct {
	*bench
	env     osenv.Env
	servers []*sdk.ClientSession
	lead    *sdk.ClientSession
}

func withLead(measure func(*team) (result, error)) func(*bench) (result, error) {
	return func(b *bench) (result, error) {
		home, err := os.MkdirTemp("", "skein-lead-") // short, for the sockets below it
		if err != nil {
			return result{}, err
		}
		g := &team{bench: b, env: osenv.Env{Dir: filepath.Join(home, "app"), Vars: []string{
			"HOME=" + home, "TMUX_TMPDIR=" + home, "TMPDIR=" + home, "PATH=" + home + string(os.PathListSeparator) + os.Getenv("PATH"),
		}}}
		defer g.close()
		if err := g.start(); err != nil {
			return result{}, err
		}
		return measure(g)
	}
}

func (g *team) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = slices.Clip(g.env.Vars), g.env.Dir
	return cmd
}

func (g *team) start() error {
	config := "[roots]\n"
	for _, h := range all.Harnesses() {
		if root := h.Roots(osenv.Env{Vars: []string{"HOME=" + g.home}, Dir: g.home})[0]; exists(root) {
			config += fmt.Sprintf("%s = [%q]\n", h.Info().Program, root)
		}
	}
	self, err := os.Executable()
	if err := errors.Join(err, os.MkdirAll(g.env.Dir, 0o700), os.MkdirAll(g.env.ConfigDir(), 0o700),
		os.WriteFile(filepath.Join(g.env.ConfigDir(), "config.toml"), []byte(config), 0o600),
		os.WriteFile(g.env.Abs("README.md"), []byte("# App\n"), 0o600),
		os.Symlink(self, filepath.Join(g.env.Home(), standin.Program))); err != nil {
		return err
	}
	for _, argv := range [][]string{
		{"git", "init", "-q"}, {"git", "add", "."}, {"git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Start"},
		{g.skein, "doctor"}, // it reads every session into the cache
		{g.skein, "lead", standin.Program, "--detach", "--prompt", "Begin", "--max-spawns-per-hour", "0"},
	} {
		if out, err := g.command(argv...).CombinedOutput(); err != nil {
			return fmt.Errorf("%q: %w: %s", argv, err, out)
		}
	}
	g.lead, _, err = g.connect("lead")
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (g *team) close() {
	for _, server := range g.servers {
		server.Close()
	}
	_ = g.command("tmux", "kill-server").Run() // there is none if the lead never started
	_ = g.until("the group to end", func() bool { return len(g.processes()) == 0 })
	_ = os.RemoveAll(g.env.Home())
}

func (g *team) until(what string, done func() bool) error {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("gave up waiting for " + what)
		}
	}
	return nil
}

// connect waits until an agent is at rest with no mail, and returns its tools and the path of its transcript.
func (g *team) connect(name string) (tools *sdk.ClientSession, transcript string, err error) {
	var member store.Member
	if err := g.until(name+" to settle", func() bool {
		time.Sleep(50 * time.Millisecond)
		_ = store.In(g.env.DataDir()).View(func(tx *store.Tx) error { // a failure shows as a timeout
			members, err := tx.LiveMembers()
			if i := slices.IndexFunc(members, func(m store.Member) bool { return m.Name == name }); i >= 0 {
				member = members[i]
			}
			return err
		})
		transcript = g.env.Abs("~/.claude/projects/stand-in/" + member.Session.ID + ".jsonl")
		return exists(transcript) && g.delivered()
	}); err != nil {
		return nil, "", err
	}
	server := g.command(g.skein, "mcp", "--group")
	server.Env = append(server.Env, "SKEIN_AGENT="+member.Identity)
	if tools, err = sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(g.ctx, &sdk.CommandTransport{Command: server}, nil); err == nil {
		g.servers = append(g.servers, tools)
	}
	return tools, transcript, err
}

func (g *team) delivered() bool {
	log, _ := g.command(g.skein, "group", "log", "--json").Output()
	return bytes.Count(log, []byte(`"handed"`)) == bytes.Count(log, []byte(`"delivered"`))
}

func (g *team) call(tools *sdk.ClientSession, tool, arguments string) error {
	answer, err := tools.CallTool(g.ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err == nil && answer.IsError {
		said, _ := json.Marshal(answer.Content)
		err = fmt.Errorf("%s: %s", tool, said)
	}
	return err
}

// spawn returns how long the lead waited for a helper's pane, and that helper's tools.
func (g *team) spawn(name string) (time.Duration, *sdk.ClientSession, error) {
	start := time.Now()
	if err := g.call(g.lead, "spawn_agent", fmt.Sprintf(`{"name": %q, "task": "Wait"}`, name)); err != nil {
		return 0, nil, err
	}
	took := time.Since(start)
	tools, _, err := g.connect(name)
	return took, tools, err
}

// processes returns the folders in /proc of all that run in the team's home.
func (g *team) processes() []string {
	dirs, _ := filepath.Glob("/proc/[0-9]*") // the pattern is well formed
	return slices.DeleteFunc(dirs, func(dir string) bool {
		env, _ := os.ReadFile(dir + "/environ")
		return !bytes.Contains(env, []byte("TMUX_TMPDIR="+g.env.Home()+"\x00"))
	})
}

// cpu adds up the time of skein and tmux, and of the children that they have waited for.
func (g *team) cpu() (used time.Duration, processes int) {
	const tick, firstTime = 10 * time.Millisecond, 11 // utime, stime, cutime and cstime follow the name
	for _, dir := range g.processes() {
		stat, _ := os.ReadFile(dir + "/stat")
		name, rest, _ := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); len(fields) > firstTime+4 && !strings.HasSuffix(name, "("+standin.Program) {
			processes++
			for _, field := range fields[firstTime : firstTime+4] {
				ticks, _ := strconv.Atoi(field)
				used += time.Duration(ticks) * tick
			}
		}
	}
	return used, processes
}
