// Package proc looks at running processes and file locks without disturbing either.
package proc

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Process is a running program.
type Process struct {
	PID  int
	Argv []string
}

// Program returns the name of what the process runs and its arguments, looking
// through an interpreter to its script.
func (p Process) Program() (name string, args []string) {
	args = p.Argv
	for len(args) > 0 {
		name, args = programName(args[0]), args[1:]
		if !isInterpreter(name) {
			break
		}
		if script := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); script >= 0 {
			args = args[script:]
		}
	}
	return name, args
}

func programName(path string) string {
	name := strings.TrimSpace(path[strings.LastIndexAny(path, `/\`)+1:])
	for _, suffix := range [...]string{".exe", ".js", ".mjs", ".cjs"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if name == "index" || name == "cli" || name == "npm-loader" {
		return cmp.Or(packageName(path), name)
	}
	return strings.TrimPrefix(name, ".")
}

// packageName names a script after its scoped npm package. The shims of pnpm, and
// of npm on Windows, run such a script by its real path.
func packageName(script string) string {
	const scoped = "node_modules/@"
	script = strings.ReplaceAll(script, `\`, "/")
	at := strings.LastIndex(script, scoped)
	if at < 0 {
		return ""
	}
	_, name, _ := strings.Cut(script[at+len(scoped):], "/")
	name, _, _ = strings.Cut(name, "/")
	for _, suffix := range [...]string{"-cli", "-code", "-coding-agent"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

func isInterpreter(name string) bool {
	return slices.Contains([]string{"node", "nodejs", "bun", "deno", "sh", "bash"}, name) || strings.HasPrefix(name, "python")
}

// Lock is what could be learned about a file's exclusive lock.
type Lock struct {
	Known bool // false where the system cannot tell without taking the lock
	Held  bool
	PID   int // zero where the system does not say
}

// flock is an exclusive lock as the kernel lists it.
type flock struct {
	pid           int
	device, inode uint64
}

// Table is one look at the system. Each part is read when first asked for.
type Table struct {
	processes func() ([]Process, error)
	locks     func() ([]flock, error)
}

// NewTable returns a fresh view of the system.
func NewTable() *Table {
	return &Table{processes: sync.OnceValues(listProcesses), locks: sync.OnceValues(listLocks)}
}

// Running returns the processes that run the named program.
func (t *Table) Running(program string) ([]Process, error) {
	all, err := t.processes()
	var found []Process
	for _, p := range all {
		if name, _ := p.Program(); name == program {
			found = append(found, p)
		}
	}
	return found, err
}
