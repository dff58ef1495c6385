package tui

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/demo"
)

// driver runs a model on the demo's sample, with its background work done in turn.
type driver struct {
	*testing.T
	*model
	pending []tea.Cmd
	timers  map[time.Duration][]update
	quit    bool
}

// newDriver has stand-ins for Claude Code and pi on PATH, and no tmux.
func newDriver(t *testing.T, width, height int, options Options) *driver {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	d := &driver{T: t, timers: map[time.Duration][]update{}}
	for _, program := range []string{"claude", "pi"} {
		d.check(os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\n"), 0o700))
	}
	var err error
	options.Core.Env, err = demo.Write(t.Context(), t.TempDir())
	d.check(err)
	d.model = newModel(t.Context(), options)
	d.after = func(wait time.Duration, then update) tea.Cmd {
		d.timers[wait] = append(d.timers[wait], then)
		return nil
	}
	d.pending = append(d.pending, d.recallSide())
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	d.lookAgain()
	return d
}

func (d *driver) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *driver) open() *core.Core {
	c, err := core.Open(d.Core)
	d.check(err)
	_, err = c.UpdateIndex(context.Background())
	d.check(err)
	c.Close()
	for _, s := range c.Catalog.Sessions() {
		if s.State == catalog.Unknown { // some real CLI on this machine, whose environment could not be read
			s.State = catalog.Resumable
		}
	}
	return c
}

func (d *driver) lookAgain() {
	look := core.Look{Core: d.open()}
	d.send(update(func(m *model) tea.Cmd { return m.see(look, nil) }))
	d.settle()
}

// send passes a message on, and leaves the work that it starts for settle.
func (d *driver) send(msg tea.Msg) {
	cmd := d.update(msg)
	d.pending = append(d.pending, cmd)
}

// step does the oldest piece of work.
func (d *driver) step() {
	cmd := d.pending[0]
	if d.pending = d.pending[1:]; cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		d.pending = append(d.pending, msg...)
	case tea.QuitMsg:
		d.quit = true
	default:
		d.send(msg)
	}
}

func (d *driver) settle() {
	for len(d.pending) > 0 {
		d.step()
	}
	if len(d.again) > 0 {
		<-d.again
		d.lookAgain()
	}
}

// The bytes that a terminal sends.
const (
	enter, esc, tab, backspace       = "\r", "\x1b", "\t", "\x7f"
	up, down, right, left            = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	ctrlF, ctrlO, ctrlQ, ctrlR       = "\x06", "\x0f", "\x11", "\x12"
	ctrlS, ctrlT, ctrlU, ctrlW, help = "\x13", "\x14", "\x15", "\x17", "\x18"
)

func alt(letter string) string { return esc + letter }

// typeAhead sends keys faster than any answer comes.
func (d *driver) typeAhead(input string) {
	var decoder uv.EventDecoder
	for rest := []byte(input); len(rest) > 0; {
		n, event := decoder.Decode(rest)
		rest = rest[n:]
		d.send(tea.KeyPressMsg(event.(uv.KeyPressEvent)))
	}
}

func (d *driver) keys(inputs ...string) {
	for _, input := range inputs {
		d.typeAhead(input)
		d.settle()
	}
}

func (d *driver) click(text string) {
	d.Helper()
	for y, line := range strings.Split(d.screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			d.send(tea.MouseClickMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseLeft})
			d.settle()
			return
		}
	}
	d.Fatalf("no %q to click:\n%s", text, d.screen())
}

func (d *driver) screen() string { return ansi.Strip(d.View().Content) }

func (d *driver) shows(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(d.screen(), text) {
			d.Fatalf("%q is missing:\n%s", text, d.screen())
		}
	}
}

func (d *driver) lacks(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if strings.Contains(d.screen(), text) {
			d.Fatalf("%q shows:\n%s", text, d.screen())
		}
	}
}

func (d *driver) selects(title string) {
	d.Helper()
	if s := d.sessions.selected(); s == nil || !strings.Contains(s.Label(), title) {
		d.Fatalf("%q is not selected:\n%s", title, d.screen())
	}
}
