package harness

import (
	"slices"
	"strings"
	"time"

	"skein/internal/proc"
)

// Probe is what a harness may consult to tell which of its sessions are open.
type Probe struct {
	Roots     []string
	Processes []proc.Process // of this CLI, leaving out those known to use other stores
	Locks     []LockFile     // as Discover found them
	System    *proc.Table
}

// Holder is evidence that a process has a session open.
type Holder struct {
	PID    int       // zero where the system does not say
	ID     string    // the session; "" for one that cannot be named
	Unsure bool      // the process only might hold it
	Near   string    // with no ID: only sessions in, above or below this folder are in doubt
	Since  time.Time // with Near: only the sessions of that very folder are, and those of others that were written to since
	Locked time.Time // when it took the session's lock; zero for other evidence
}

// LockHolders tests the locks. A killed process leaves its files behind, so only the lock counts.
func (p Probe) LockHolders() []Holder {
	var holders []Holder
	for _, file := range p.Locks {
		if lock := p.System.Lock(file.File); lock.Held || !lock.Known && len(p.Processes) > 0 {
			holders = append(holders, Holder{PID: lock.PID, ID: file.ID, Unsure: !lock.Held, Locked: time.Unix(0, file.File.Modified)})
		}
	}
	return holders
}

// Unexplained returns the processes that neither are holders nor launched one.
func (p Probe) Unexplained(holders []Holder) []proc.Process {
	var explained []int
	for _, holder := range holders {
		if holder.PID != 0 && len(p.Processes) > 0 {
			explained = append(explained, holder.PID, proc.Process{PID: holder.PID}.Parent())
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Processes), func(process proc.Process) bool {
		return slices.Contains(explained, process.PID)
	})
}

// Argv describes how a CLI's command line names the session that it opens.
type Argv struct {
	Opens     []string // flags whose value is the session that the process holds
	Forks     []string // flags that make it a fork, which holds only a session that Assigns names
	Assigns   []string // flags that choose a new session's id
	Commands  []string // subcommands that open no session
	AnyFolder bool     // a process offers the sessions of every folder alike
	OwnFolder bool     // it offers those of its very folder, and can be made to open another's
}

// Holders reads the command lines of processes that left no better evidence.
// One that names no session might hold any near its working directory.
func (a Argv) Holders(processes []proc.Process) []Holder {
	var holders []Holder
	for _, process := range processes {
		_, args := process.Program()
		if end := slices.Index(args, "--"); end >= 0 {
			args = args[:end]
		}
		if len(args) > 0 && slices.Contains(append([]string{"--help", "--version"}, a.Commands...), args[0]) {
			continue
		}
		forks := slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(a.Forks, arg) })
		id := flagValue(args, a.Assigns)
		if id == "" && !forks {
			id = flagValue(args, a.Opens)
		}
		switch {
		case looksLikeID(id):
			holders = append(holders, Holder{PID: process.PID, ID: id})
		case a.AnyFolder:
			holders = append(holders, Holder{PID: process.PID, Unsure: true})
		case a.OwnFolder:
			started, _ := process.Started()
			holders = append(holders, Holder{PID: process.PID, Unsure: true, Near: process.Env().Dir, Since: started})
		default:
			holders = append(holders, Holder{PID: process.PID, Unsure: true, Near: process.Env().Dir})
		}
	}
	return holders
}

func flagValue(args, flags []string) string {
	for i, arg := range args {
		name, value, inline := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(flags, name):
		case inline:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}

// looksLikeID tells an id from a title, a list position or another flag.
func looksLikeID(text string) bool {
	return len(text) >= 8 && text[0] != '-' && strings.ContainsAny(text, "0123456789") && !strings.ContainsAny(text, ` /\`)
}
