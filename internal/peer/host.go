// Package peer asks skein on other machines about their sessions, and answers them.
package peer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"skein/internal/config"
	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/remote"
)

// Host is another machine's skein. It needs no look at this machine's stores, and is safe for concurrent use.
type Host struct {
	remote.Host
	options core.Options
	timeout time.Duration
}

// Hosts checks and returns the machines that the options choose. It connects to none.
func Hosts(o core.Options) (hosts []Host, err error) {
	if !o.HostChoice.IsSet() {
		return nil, nil
	}
	settings, err := config.Load(o.Env)
	if err != nil {
		return nil, err
	}
	names := o.HostChoice.Names
	if o.HostChoice.All {
		if names = slices.Concat(names, settings.Hosts); len(settings.Hosts) == 0 {
			return nil, fmt.Errorf(`--all-hosts finds none; add hosts = ["NAME"] to %s`, o.Env.Tilde(config.Path(o.Env)))
		}
	}
	for i, name := range names {
		if err := remote.CheckName(name); err != nil {
			return nil, err
		}
		if !slices.Contains(names[:i], name) {
			hosts = append(hosts, Host{remote.Host{Name: name, Skein: settings.HostCommands[name]}, o, time.Duration(settings.HostTimeout * float64(time.Second))})
		}
	}
	return hosts, nil
}

// Screen is what a host is to lay its output out for. The zero value is a pipe.
type Screen struct {
	Width  int
	Colour bool
}

// arguments puts before a command line what the other side must know of this one.
func (h Host) arguments(screen Screen, args []string) []string {
	header := []string{"--as=" + h.Name}
	if screen.Width > 0 {
		header = append(header, fmt.Sprint("--width=", screen.Width))
	}
	for _, flag := range []struct {
		name string
		set  bool
	}{{"--colour", screen.Colour}, {"--no-content", h.options.View.NoContent}, {"--no-redact", h.options.View.NoRedact}, {"--no-cache", h.options.NoCache}} {
		if flag.set {
			header = append(header, flag.name)
		}
	}
	return append(header, args...)
}

// Print runs one of skein's reading commands on the host, such as "show", REF, and copies its output.
func (h Host) Print(ctx context.Context, out io.Writer, screen Screen, args ...string) (warnings []string, err error) {
	return h.Run(ctx, h.options.Env, out, h.arguments(screen, args)...)
}

// Open returns the ssh command that runs one of skein's commands there with a terminal, such as "resume", REF.
func (h Host) Open(args ...string) harness.Command {
	return harness.Command{Argv: h.Interactive(h.arguments(Screen{}, args)...), Dir: h.options.Env.Dir}
}

// ask puts a question to the host, and waits no longer than the settings allow.
func (h Host) ask(ctx context.Context, q Question) (answer Answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, h.timeout)
	defer cancel()
	q.Dir = h.options.Env.Tilde(h.options.Env.Dir)
	q.Filter = q.Filter.Elsewhere(h.options.Env)
	question, err := json.Marshal(q)
	if err != nil {
		return answer, err
	}
	var out bytes.Buffer
	warnings, err := h.Print(ctx, &out, Screen{}, AnswerCommand, string(question))
	if errors.Is(err, context.DeadlineExceeded) {
		return answer, fmt.Errorf("%s did not answer within %v; host_timeout in config.toml allows longer", h.Name, h.timeout)
	} else if err != nil {
		return answer, err
	}
	// A shell's start-up files may print a greeting first.
	_, reply, _ := bytes.Cut(out.Bytes(), []byte(answerOpening))
	if err := json.NewDecoder(io.MultiReader(strings.NewReader(answerOpening), bytes.NewReader(reply))).Decode(&answer); err != nil || answer.Protocol != protocol {
		return answer, fmt.Errorf("the answer from %s is not one that this skein understands; install the same version on both", h.Name)
	}
	for i, warning := range answer.Warnings {
		answer.Warnings[i] = h.Name + ": " + warning
	}
	answer.Warnings = append(answer.Warnings, warnings...)
	return answer, nil
}
