package proc

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"skein/internal/osenv"
)

func listProcesses() ([]Process, error) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	var list []Process
	buf := make([]byte, 64<<10)
	kernel := kernelThreads()
	for _, name := range names {
		if name[0] < '1' || name[0] > '9' || kernel[name] {
			continue
		}
		// Raw calls: os.ReadFile makes twice as many, for each of hundreds of processes.
		fd, err := unix.Openat(int(dir.Fd()), name+"/cmdline", unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			continue
		}
		n, _ := unix.Read(fd, buf)
		unix.Close(fd)
		if pid, _ := strconv.Atoi(name); n > 0 {
			list = append(list, Process{PID: pid, Argv: splitNUL(buf[:n])})
		}
	}
	return list, err
}

// kernelThreads returns their pids, which saves opening a file for each of a hundred or more.
func kernelThreads() map[string]bool {
	if name, _ := os.ReadFile("/proc/2/stat"); !bytes.HasPrefix(name, []byte("2 (kthreadd) S 0 ")) { // in a container, 2 is any process
		return nil
	}
	children, _ := os.ReadFile("/proc/2/task/2/children")
	pids := map[string]bool{}
	for pid := range strings.FieldsSeq(string(children)) {
		pids[pid] = true
	}
	return pids
}

func splitNUL(data []byte) []string {
	return strings.Split(string(bytes.TrimRight(data, "\x00")), "\x00")
}

func (p Process) file(name string) string { return "/proc/" + strconv.Itoa(p.PID) + "/" + name }

func (p Process) stat(field int) string { return statField(p.file("stat"), field) }

// statField returns a field of a stat file, numbered as in proc(5), or "" for a dead process.
func statField(path string, field int) string {
	data, _ := os.ReadFile(path)
	fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:])) // the name may hold spaces
	if len(fields) <= field-3 || fields[0] == "Z" {
		return ""
	}
	return fields[field-3]
}

// Parent returns the pid of the process's parent, or zero.
func (p Process) Parent() int {
	pid, _ := strconv.Atoi(p.stat(4))
	return pid
}

// StartTicks returns the kernel's own start time of a live process, where it has one.
func (p Process) StartTicks() string { return p.stat(22) }

// Started returns when the process began, and false if it is gone.
func (p Process) Started() (time.Time, bool) {
	ticks, err := strconv.ParseInt(p.StartTicks(), 10, 64)
	var uptime unix.Timespec
	if err != nil || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return time.Time{}, false
	}
	const tick = 10 * time.Millisecond // USER_HZ is 100 on every Linux that Go supports
	return time.Now().Add(time.Duration(ticks)*tick - time.Duration(uptime.Nano())), true
}

// Env returns as much of the process's environment and working directory as may be read.
func (p Process) Env() osenv.Env {
	var env osenv.Env
	env.Dir, _ = os.Readlink(p.file("cwd"))
	if data, err := os.ReadFile(p.file("environ")); err == nil {
		env.Vars = splitNUL(data)
	}
	return env
}

// Foreign reports whether the process belongs to another user, root included. To root, none does.
func (p Process) Foreign() bool {
	var stat unix.Stat_t
	return unix.Stat(p.file(""), &stat) == nil && os.Geteuid() != 0 && int(stat.Uid) != os.Geteuid()
}

// Foreground reports whether the process gets the keys of the terminal that another, its leader, was started on.
func (p Process) Foreground(leader int) bool {
	const group, foregroundGroup = 5, 8
	own := p.stat(group)
	return own != "" && own == Process{PID: leader}.stat(foregroundGroup)
}

// Busy reports whether any of the process's threads is at work, or kept from it, rather than waiting for something to do.
func (p Process) Busy() bool {
	threads, _ := os.ReadDir(p.file("task")) // one that is gone has none
	return slices.ContainsFunc(threads, func(thread os.DirEntry) bool {
		const state = 3
		return strings.ContainsAny(statField(p.file("task/"+thread.Name()+"/stat"), state), "RDT")
	})
}
