// Package lab is a sandbox in which tests run skein with the real agent CLIs, real tmux and real git.
// The CLIs talk to a scripted model and to nothing else. See docs/testing.md.
package lab

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"skein/internal/lab/mockmodel"
)

// Lab is one test's machine. Its methods fail the test when they cannot do their job.
type Lab struct {
	Home  string            // the scratch HOME
	Repo  string            // ~/work/app, a git repository with one commit that every CLI trusts
	Env   map[string]string // the whole environment; tmux keeps the one it had at the first Open
	Model *mockmodel.Server

	t        testing.TB
	runDir   string // shared by the labs of a run
	trusted  []string
	sessions int
}

// New returns a lab. Its files and processes go when the test ends.
func New(t testing.TB) *Lab {
	t.Helper()
	l := &Lab{t: t, runDir: os.Getenv(runDirVar), Model: mockmodel.Start(t)}
	if l.runDir == "" {
		t.Fatal("lab.New needs a TestMain that calls lab.Main")
	}
	var err error
	l.Home, err = os.MkdirTemp(l.runDir, "h") // short, since socket paths below it are limited to about 100 bytes
	l.must(err)
	t.Cleanup(l.close)

	tmp := l.Mkdir("tmp")
	l.Env = map[string]string{
		"HOME": l.Home, "TMUX_TMPDIR": l.Home, "TMPDIR": tmp, "XDG_RUNTIME_DIR": tmp,
		"PATH": filepath.Join(l.runDir, "bin") + ":/usr/bin:/bin",
		"TERM": "xterm-256color", "LANG": "C.UTF-8", "SHELL": "/bin/bash",
		"GIT_CONFIG_NOSYSTEM": "1",
	}
	if !Isolated() {
		// The model refuses to act as a proxy.
		maps.Copy(l.Env, map[string]string{"HTTP_PROXY": l.Model.URL, "HTTPS_PROXY": l.Model.URL, "NO_PROXY": "127.0.0.1,localhost"})
	}
	l.Write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	l.configureCLIs()
	l.Repo = l.NewRepo("work/app")
	return l
}

// NewRepo makes a git repository with one commit, and has every CLI trust it. Call it before any CLI runs.
func (l *Lab) NewRepo(path string) string {
	l.t.Helper()
	dir := l.Mkdir(path)
	l.Write(filepath.Join(dir, "README.md"), "# App\n")
	l.Git(dir, "init", "-q")
	l.Git(dir, "add", ".")
	l.Git(dir, "commit", "-qm", "Start")
	l.trust(dir)
	return dir
}

// Path resolves a path against HOME. Every method that takes a file or folder does the same.
func (l *Lab) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.Home, path)
}

// Mkdir makes a folder and returns its absolute path.
func (l *Lab) Mkdir(path string) string {
	l.t.Helper()
	l.must(os.MkdirAll(l.Path(path), 0o700))
	return l.Path(path)
}

// Write makes or replaces a file, with the folders above it.
func (l *Lab) Write(path, text string) {
	l.t.Helper()
	l.Mkdir(filepath.Dir(path))
	l.must(os.WriteFile(l.Path(path), []byte(text), 0o600))
}

// Read returns a file's text.
func (l *Lab) Read(path string) string {
	l.t.Helper()
	data, err := os.ReadFile(l.Path(path))
	l.must(err)
	return string(data)
}

// Exists reports whether there is a file or folder at path.
func (l *Lab) Exists(path string) bool {
	_, err := os.Stat(l.Path(path))
	return err == nil
}

// Until polls until done returns true. A test that fails, here or elsewhere, logs the screen of every pane.
func (l *Lab) Until(what string, done func() bool) {
	l.t.Helper()
	start := time.Now()
	for pause := 10 * time.Millisecond; !done(); pause = min(2*pause, 150*time.Millisecond) {
		if time.Since(start) > mockmodel.Patience {
			l.t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
	if waited := time.Since(start); waited > 10*time.Second {
		l.t.Logf("waited %s for %s", waited.Round(time.Second), what)
	}
}

// Fatal fails the test at once.
func (l *Lab) Fatal(reason string) {
	l.t.Helper()
	l.t.Fatal(reason)
}

func (l *Lab) environ() []string {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(l.Env)) {
		env = append(env, name+"="+l.Env[name])
	}
	return env
}

func (l *Lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *Lab) close() {
	if l.t.Failed() { // replies that were held have just been let go
		for _, pane := range l.Panes() {
			l.t.Logf("screen of pane %s, titled %q:\n%s", pane.ID, l.Run(l.Home, "tmux", "display-message", "-p", "-t", pane.ID, "#{pane_title}").Stdout,
				squeeze(l.Run(l.Home, "tmux", "capture-pane", "-p", "-t", pane.ID).Stdout))
		}
	}
	l.Until("the lab's files to go", func() bool {
		l.Reboot() // it misses a process in the middle of an exec, which shows no environment
		return os.RemoveAll(l.Home) == nil
	})
}
