// Package remote runs skein on another machine, through the person's own OpenSSH.
//
// ssh hands its command to whatever shell the account has, and shells quote differently.
// So each argument travels percent-encoded, as a word that no shell reads anything into:
//
//	ssh box skein remote search %24%28rm%29
package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"

	"skein/internal/launch"
	"skein/internal/osenv"
)

// Command is the hidden command that decodes its arguments and runs them.
const Command = "remote"

// defaultSkein also looks where people install programs, which a shell without a login leaves off PATH.
const defaultSkein = `env PATH="${PATH}:${HOME}/.local/bin:${HOME}/go/bin:/usr/local/bin:/opt/homebrew/bin" skein`

// The statuses of a shell that finds no such program, and of ssh's own failures.
const (
	notFound    = 127
	unreachable = 255
)

// Host is another machine.
type Host struct {
	Name  string // as ssh takes it
	Skein string // the shell command that runs skein there; "" looks for it
}

// CheckName refuses what ssh would take for a flag, or pass to a ProxyCommand's shell.
func CheckName(name string) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-@:/+%[]", r)
	}
	if name == "" || name[0] == '-' || strings.ContainsFunc(name, odd) {
		return fmt.Errorf("%q is not a host; use a name that ssh takes, such as box or me@box.example", name)
	}
	return nil
}

// Encode spells an argument as one inert word.
func Encode(arg string) string {
	var word strings.Builder
	for _, b := range []byte(cmp.Or(arg, "\x00")) { // no argument holds a NUL, so that stands for the empty one
		if b < unicode.MaxASCII && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) || strings.IndexByte("-_./:@", b) >= 0 || b == '=' && word.Len() > 0 {
			word.WriteByte(b)
		} else {
			fmt.Fprintf(&word, "%%%02X", b)
		}
	}
	return word.String()
}

// Decode undoes Encode.
func Decode(word string) (string, error) {
	arg, err := url.PathUnescape(word)
	return strings.TrimPrefix(arg, "\x00"), err
}

func (h Host) argv(options []string, args []string) []string {
	words := []string{cmp.Or(h.Skein, defaultSkein), Command}
	for _, arg := range args {
		words = append(words, Encode(arg))
	}
	return slices.Concat([]string{"ssh", "-o", "RemoteCommand=none"}, options, []string{"--", h.Name, strings.Join(words, " ")})
}

// Interactive returns the command that runs skein with these arguments in a terminal there.
func (h Host) Interactive(args ...string) []string { return h.argv([]string{"-t"}, args) }

// Run runs skein with these arguments and returns its warnings. It asks for no
// password, since several hosts may be asked at once and a browser may own the screen.
func (h Host) Run(ctx context.Context, env osenv.Env, out io.Writer, args ...string) (warnings []string, err error) {
	if _, err := launch.Find("ssh"); err != nil {
		return nil, fmt.Errorf("%s cannot be reached: %w", h.Name, err)
	}
	argv := h.argv([]string{"-T", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes", "-o", "ConnectTimeout=15"}, args)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = env.Vars, out, &stderr
	cmd.WaitDelay = 200 * time.Millisecond // a shared connection's master outlives ssh, and holds the pipes
	// Left open, so that its closing tells the other side that nobody listens any more.
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err = cmd.Run(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var said []string
	for line := range strings.Lines(stderr.String()) {
		if warning, ok := strings.CutPrefix(strings.TrimSpace(line), "warning: "); ok {
			warnings = append(warnings, h.Name+": "+warning)
		} else if strings.TrimSpace(line) != "" {
			said = append(said, strings.TrimSpace(line))
		}
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return warnings, h.explain(exit.ExitCode(), said)
	} else if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return warnings, err
}

func (h Host) explain(status int, said []string) error {
	last := fmt.Sprint("exit status ", status)
	if len(said) > 0 {
		last = said[len(said)-1]
	}
	own := slices.IndexFunc(said, func(line string) bool { return strings.HasPrefix(line, "skein: ") })
	switch {
	case status == unreachable:
		return fmt.Errorf("%s cannot be reached: %s", h.Name, strings.TrimPrefix(last, "ssh: "))
	case status == notFound:
		return fmt.Errorf("%s has no skein on its PATH; install it there, or name it under [host_commands] in config.toml", h.Name)
	case own >= 0:
		return fmt.Errorf("%s: %s", h.Name, strings.TrimPrefix(strings.Join(said[own:], "\n"), "skein: "))
	}
	return fmt.Errorf("skein failed on %s: %s", h.Name, last)
}
