// Package standin plays Claude Code for tests that need many agents and no model. It keeps a transcript and a
// process record, takes messages only at an inbox, starts its MCP server, and answers "ok". A line typed into
// its pane is a person's prompt, or one of these:
//
//	/dialog   wait on a dialog, with the inbox closed     /deaf     drop the next message
//	/rest     leave the dialog                            /compact  record a compaction
//	/exit     quit                                        /tools    list the server's tools
package standin

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"skein/internal/safefile"
)

// Program is the name under which a binary is the stand-in.
const Program = "claude"

// SlowTools, set in its environment, makes it load its tools only at /tools.
const SlowTools = "STAND_IN_SLOW_TOOLS"

type agent struct {
	sync.Mutex
	id, last    string
	root, inbox string
	deaf        bool
	server      io.Writer
}

type object = map[string]any

// RunIfCalled plays the agent, and never returns, if the process was started as Program.
func RunIfCalled() {
	if filepath.Base(os.Args[0]) != Program {
		return
	}
	a := &agent{id: cmp.Or(flag("--session-id"), flag("--resume")), root: filepath.Join(os.Getenv("HOME"), ".claude")}
	a.inbox = filepath.Join(os.TempDir(), fmt.Sprint("inbox", os.Getpid()))
	a.load(flag("--resume"))
	if prompt := flag("--"); prompt != "" {
		a.say(prompt)
	}
	listener, err := net.Listen("unix", a.inbox)
	must(err)
	go a.listen(listener)
	if a.server = startServer(); os.Getenv(SlowTools) == "" {
		a.loadTools()
	}
	a.show("idle", a.inbox)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan() && lines.Text() != "/exit"; {
		a.obey(lines.Text())
	}
	os.Exit(0)
}

func flag(name string) string {
	for i, arg := range os.Args {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		} else if arg == name && i+1 < len(os.Args) {
			return os.Args[i+1]
		}
	}
	return ""
}

// startServer returns the input of the MCP server, if there is one. Nobody reads its answers.
func startServer() io.Writer {
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	if json.Unmarshal([]byte(flag("--mcp-config")), &config) != nil {
		return io.Discard
	}
	server := exec.Command(config.MCPServers["skein"].Command, config.MCPServers["skein"].Args...)
	input, err := server.StdinPipe()
	must(err)
	must(server.Start())
	return input
}

func (a *agent) loadTools() {
	fmt.Fprint(a.server, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"stand-in"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`)
}

func (a *agent) obey(line string) {
	a.Lock()
	defer a.Unlock()
	switch line {
	case "/dialog":
		a.show("waiting", "")
		return
	case "/deaf":
		a.deaf = true
	case "/compact":
		a.record(line, object{"isCompactSummary": true})
	case "/tools":
		a.loadTools()
	case "/rest":
	default:
		a.say(line)
	}
	a.show("idle", a.inbox)
}

func (a *agent) listen(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		must(err)
		var line struct{ Message struct{ Content string } }
		err = json.NewDecoder(conn).Decode(&line)
		if conn.Close(); err != nil {
			continue // its sender was killed
		}
		a.Lock()
		if !a.deaf {
			a.record(line.Message.Content, object{"isMeta": true, "origin": object{"kind": "peer"}})
		}
		a.deaf = false
		a.Unlock()
	}
}

func (a *agent) transcript(id string) string {
	return filepath.Join(a.root, "projects", "stand-in", id+".jsonl")
}

func (a *agent) load(id string) {
	data, _ := os.ReadFile(a.transcript(id))
	for line := range strings.Lines(string(data)) {
		var record struct {
			UUID    string
			Message struct {
				Role    string
				Content any
			}
		}
		must(json.Unmarshal([]byte(line), &record))
		if !slices.Contains(os.Args, "--fork-session") {
			a.last = record.UUID
		} else {
			a.write(record.Message.Role, record.Message.Content, object{})
		}
	}
}

func (a *agent) say(text string) { a.record(text, object{"origin": object{"kind": "human"}}) }

func (a *agent) record(text string, line object) {
	a.write("user", text, line)
	a.write("assistant", []object{{"type": "text", "text": "ok"}}, object{})
}

func (a *agent) write(role string, content any, line object) {
	dir, _ := os.Getwd()
	if a.last != "" {
		line["parentUuid"] = a.last
	}
	a.last = uuid.NewString()
	line["type"], line["uuid"], line["sessionId"], line["cwd"], line["timestamp"] = role, a.last, a.id, dir, time.Now().UTC()
	line["message"] = object{"role": role, "content": content}
	must(os.MkdirAll(filepath.Dir(a.transcript(a.id)), 0o700))
	file, err := os.OpenFile(a.transcript(a.id), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	defer file.Close()
	encoder := json.NewEncoder(file)
	encoder.SetEscapeHTML(false)
	must(encoder.Encode(line))
}

func (a *agent) show(status, inbox string) {
	record, _ := json.Marshal(object{
		"pid": os.Getpid(), "sessionId": a.id, "startedAt": time.Now().UnixMilli(), "status": status, "messagingSocketPath": inbox,
	})
	must(safefile.Replace(filepath.Join(a.root, "sessions", fmt.Sprint(os.Getpid(), ".json")), record))
	fmt.Printf("\x1b[2J\x1b[H%s, deaf %v\n──────\n❯ \n──────\x1b[3;3H", status, a.deaf)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
