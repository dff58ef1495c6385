package lab

import (
	"fmt"
	"strconv"
	"strings"
)

// Pane is a pane of the lab's own tmux server.
type Pane struct {
	ID  string // such as %3
	lab *Lab
}

// Tmux runs a tmux command that must succeed.
func (l *Lab) Tmux(args ...string) string {
	l.t.Helper()
	return l.Output(l.Home, append([]string{"tmux"}, args...)...)
}

// Open runs a program in dir, in a new tmux session of 120 by 40 cells. The pane stays when the program ends.
func (l *Lab) Open(dir string, argv ...string) *Pane {
	l.t.Helper()
	return l.OpenSized(120, 40, dir, argv...)
}

// OpenSized is Open with a chosen size.
func (l *Lab) OpenSized(width, height int, dir string, argv ...string) *Pane {
	l.t.Helper()
	l.sessions++
	session := fmt.Sprint("lab", l.sessions)
	// tmux hands a lone argument to a shell; env makes it two.
	args := []string{"tmux", "-f", "/dev/null", "new-session", "-d", "-P", "-F", "#{pane_id}", "-s", session,
		"-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "--", "/usr/bin/env"}
	for _, arg := range argv {
		args = append(args, literal(arg))
	}
	args = append(args, ";", "set-option", "-p", "-t", session+":", "remain-on-exit", "on")
	return l.Pane(l.Output(dir, args...))
}

// literal keeps tmux from reading a final semicolon as the end of a command.
func literal(arg string) string {
	if rest, ok := strings.CutSuffix(arg, ";"); ok {
		return rest + `\;`
	}
	return arg
}

// Pane returns the pane with the given id, such as one that skein opened.
func (l *Lab) Pane(id string) *Pane { return &Pane{ID: id, lab: l} }

// Panes returns every pane, or none when no server runs.
func (l *Lab) Panes() []*Pane {
	l.t.Helper()
	var panes []*Pane
	for id := range strings.FieldsSeq(l.Run(l.Home, "tmux", "list-panes", "-a", "-F", "#{pane_id}").Stdout) {
		panes = append(panes, l.Pane(id))
	}
	return panes
}

func (p *Pane) tmux(command string, args ...string) string {
	p.lab.t.Helper()
	return p.lab.Tmux(append([]string{command, "-t", p.ID}, args...)...)
}

// Type sends text as keystrokes.
func (p *Pane) Type(text string) {
	p.lab.t.Helper()
	p.tmux("send-keys", "-l", "--", literal(text))
}

// Press sends keys by their tmux names, such as Enter, Escape and C-c.
func (p *Pane) Press(keys ...string) {
	p.lab.t.Helper()
	p.tmux("send-keys", keys...)
}

// Paste sends text as a bracketed paste.
func (p *Pane) Paste(text string) {
	p.lab.t.Helper()
	buffer := "lab" + p.ID
	if result := p.lab.Feed(p.lab.Home, text, "tmux", "load-buffer", "-b", buffer, "-"); result.Status != 0 {
		p.lab.t.Fatalf("tmux load-buffer: %v", result)
	}
	p.tmux("paste-buffer", "-p", "-d", "-b", buffer)
}

// Screen returns the text on show. Flags go to capture-pane: -e keeps the colours.
func (p *Pane) Screen(flags ...string) string {
	p.lab.t.Helper()
	return p.tmux("capture-pane", append([]string{"-p"}, flags...)...)
}

// Format expands a tmux format, such as #{pane_title}, for the pane.
func (p *Pane) Format(format string) string {
	p.lab.t.Helper()
	return p.tmux("display-message", "-p", format)
}

// Until polls until the screen satisfies done. It gives up at once if the pane's program ends first.
func (p *Pane) Until(what string, done func(screen string) bool) {
	p.lab.t.Helper()
	p.lab.Until(what+" in pane "+p.ID, func() bool {
		p.lab.t.Helper()
		ended := p.ended()
		if done(p.Screen()) {
			return true
		}
		if ended {
			p.lab.t.Fatalf("pane %s ended while waiting for %s:\n%s", p.ID, what, squeeze(p.Screen("-S", "-")))
		}
		return false
	})
}

// WaitFor polls until the screen shows text.
func (p *Pane) WaitFor(text string) {
	p.lab.t.Helper()
	p.Until(strconv.Quote(text), func(screen string) bool { return strings.Contains(screen, text) })
}

// WaitGone polls until the screen does not show text.
func (p *Pane) WaitGone(text string) {
	p.lab.t.Helper()
	p.Until(strconv.Quote(text)+" to go", func(screen string) bool { return !strings.Contains(screen, text) })
}

// WaitExit polls until the pane's program has ended, and returns its exit status: -1 after a signal or if the pane is gone.
func (p *Pane) WaitExit() int {
	p.lab.t.Helper()
	status := -1
	p.lab.Until("pane "+p.ID+" to end", func() bool {
		if !p.ended() {
			return false
		}
		// tmux can miss the signal of a pane's end, and then learns the status only when another child ends.
		p.lab.Run(p.lab.Home, "tmux", "run-shell", "true")
		out := p.query("#{pane_dead_status},#{pane_dead_signal}")
		if code, err := strconv.Atoi(strings.TrimSuffix(out, ",")); err == nil {
			status = code
		}
		return out != ","
	})
	return status
}

// Crash is kill -9 for every process that was started in the pane.
func (p *Pane) Crash() {
	p.lab.t.Helper()
	p.lab.killAll("TMUX_PANE=" + p.ID)
	p.WaitExit()
}

func (p *Pane) ended() bool {
	p.lab.t.Helper()
	return p.query("#{pane_dead}") != "0"
}

// query is Format for a pane that may be gone, in which case it returns nothing.
func (p *Pane) query(format string) string {
	p.lab.t.Helper()
	out := p.lab.Run(p.lab.Home, "tmux", "list-panes", "-a", "-f", "#{==:#{pane_id},"+p.ID+"}", "-F", format).Stdout
	line, _, _ := strings.Cut(out, "\n")
	return line
}

// squeeze drops a screen's blank rows, for a shorter failure message.
func squeeze(screen string) string {
	return strings.Join(strings.FieldsFunc(screen, func(r rune) bool { return r == '\n' }), "\n")
}
