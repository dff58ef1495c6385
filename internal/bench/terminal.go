package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const screenWidth, screenHeight = 120, 40

// A terminal runs the browser and keeps its screen. Output is timed as it arrives, so emulating it costs the browser nothing.
type terminal struct {
	cmd     *exec.Cmd
	pty     *os.File
	screen  *vt.Emulator
	output  chan chunk
	started time.Time
	drawn   time.Time // when what is on the screen arrived
}

type chunk struct {
	data []byte
	at   time.Time
}

func (u *user) openBrowser() (t *terminal, err error) {
	t = &terminal{cmd: exec.CommandContext(u.ctx, u.skein), screen: vt.NewEmulator(screenWidth, screenHeight), output: make(chan chunk, 4096)}
	t.cmd.Env, t.cmd.Dir, t.started = append([]string{"TERM=xterm-256color"}, u.env...), u.scratch, time.Now()
	if t.pty, err = pty.StartWithSize(t.cmd, &pty.Winsize{Cols: screenWidth, Rows: screenHeight}); err != nil {
		return nil, err
	}
	go io.Copy(t.pty, t.screen) //nolint:errcheck // the answers to the browser's queries, until either side closes
	go func() {
		defer close(t.output)
		for buffer := make([]byte, 64<<10); ; {
			n, err := t.pty.Read(buffer)
			if err != nil {
				return
			}
			t.output <- chunk{bytes.Clone(buffer[:n]), time.Now()}
		}
	}()
	return t, nil
}

// until returns when the output arrived that made the screen as wanted.
func (t *terminal) until(what string, done func() bool) (time.Time, error) {
	for patience := time.After(time.Minute); !done(); {
		select {
		case c, open := <-t.output:
			if !open {
				return t.drawn, fmt.Errorf("the browser ended before %s:\n%s", what, t.screen)
			}
			_, _ = t.screen.Write(c.data) // it fails only once closed
			t.drawn = c.at
		case <-patience:
			return t.drawn, fmt.Errorf("the browser never showed %s:\n%s", what, t.screen)
		}
	}
	return t.drawn, nil
}

func (t *terminal) shows(text string) func() bool {
	return func() bool { return strings.Contains(t.screen.String(), text) }
}

// highlights reports whether the list, below the query, marks a text as found.
func (t *terminal) highlights(text string) bool {
	var marked strings.Builder
	for y := 2; y < screenHeight/2; y++ {
		for x := range screenWidth {
			if cell := t.screen.CellAt(x, y); cell != nil && cell.Style.Attrs&uv.AttrReverse != 0 {
				marked.WriteString(cell.Content)
			} else {
				marked.WriteByte(' ')
			}
		}
	}
	return strings.Contains(strings.ToLower(marked.String()), text)
}

// peakMemory is zero where the system does not tell it of a live process.
func (t *terminal) peakMemory() (peak int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", t.cmd.Process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &peak)
	return peak << 10
}

func (t *terminal) close() {
	_ = t.cmd.Process.Kill()
	_ = t.cmd.Wait() // it was killed
	t.pty.Close()
	t.screen.InputPipe().(io.Closer).Close()
}
