// Package editor opens a folder in the person's editor.
package editor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"skein/internal/osenv"
)

// Editor is a command that opens the folder given as its last argument.
type Editor struct{ argv []string }

// windowed are the editors known to open a window of their own. Any other gets the terminal.
var windowed = []string{
	"android-studio", "antigravity", "bbedit", "clion", "code", "code-insiders", "code-oss", "codium", "cursor", "explorer", "fleet",
	"geany", "gedit", "gnome-text-editor", "goland", "gvim", "idea", "kate", "kiro", "lapce", "mate", "mvim", "neovide", "notepad++",
	"nova", "open", "phpstorm", "positron", "pulsar", "pycharm", "rider", "rubymine", "rustrover", "studio", "subl", "sublime_text",
	"vscodium", "webstorm", "windsurf", "xdg-open", "xed", "zed", "zeditor",
}

// Parse reads a command such as "code --new-window". Quotes group words; nothing else of a shell's applies.
func Parse(env osenv.Env, command string) (Editor, error) {
	argv := []string{strings.TrimSpace(command)}
	if _, err := exec.LookPath(argv[0]); err != nil { // a path may hold spaces and backslashes
		parser := shellwords.NewParser()
		if argv, err = parser.Parse(filepath.ToSlash(command)); err != nil { // on Windows a backslash is no escape
			return Editor{}, fmt.Errorf("the editor %q has an unclosed quote or bracket", command)
		} else if parser.Position >= 0 {
			return Editor{}, fmt.Errorf("the editor %q needs a shell; put it in a script and name that", command)
		}
	}
	if len(argv) == 0 {
		return Editor{}, errors.New("the editor's command is empty")
	}
	if strings.ContainsAny(argv[0], `/\`) {
		argv[0] = env.Abs(argv[0])
	}
	if _, err := exec.LookPath(argv[0]); errors.Is(err, os.ErrPermission) {
		return Editor{}, fmt.Errorf("the editor %s is not executable", argv[0])
	} else if err != nil {
		return Editor{}, fmt.Errorf("the editor %s is not installed, or not on PATH", argv[0])
	}
	return Editor{argv}, nil
}

// Name returns the editor's program, without its folder or extension.
func (e Editor) Name() string {
	name := filepath.Base(e.argv[0])
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Windowed reports whether the editor has no need of the terminal.
func (e Editor) Windowed() bool { return slices.Contains(windowed, strings.ToLower(e.Name())) }

// Command returns the process that opens a folder. A terminal editor's caller gives it the terminal and runs it.
func (e Editor) Command(env osenv.Env, dir string) *exec.Cmd {
	cmd := exec.Command(e.argv[0], slices.Concat(e.argv[1:], []string{dir})...)
	cmd.Dir, cmd.Env = dir, env.With([]string{"PWD=" + dir}, nil).Vars
	return cmd
}

// Detach starts a windowed editor so that it outlives the terminal. It waits only long enough to report a failure to start.
func (e Editor) Detach(env osenv.Env, dir string) error {
	const watchFor = 400 * time.Millisecond
	complaints, err := os.CreateTemp("", "skein-editor-") // a pipe would break when skein exits
	if err != nil {
		return err
	}
	defer os.Remove(complaints.Name()) //nolint:errcheck // Windows keeps a file that is open
	defer complaints.Close()
	cmd := e.Command(env, dir)
	cmd.Stderr, cmd.SysProcAttr = complaints, detached()
	if err := cmd.Start(); err != nil {
		return e.Failure(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err = <-ended:
	case <-time.After(watchFor):
	}
	if said, _ := io.ReadAll(io.NewSectionReader(complaints, 0, 2000)); err != nil && len(said) > 0 {
		err = fmt.Errorf("%w: %s", err, strings.TrimSpace(string(said)))
	}
	return e.Failure(err)
}

// Failure names the editor in the error of its process, if there is one.
func (e Editor) Failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the editor %s failed: %w", e.Name(), err)
}
