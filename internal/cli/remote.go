package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skein/internal/harness"
	"skein/internal/launch"
	"skein/internal/peer"
	"skein/internal/remote"
	"skein/internal/term"
)

// loginVariable marks a skein that was started again through the login shell.
const loginVariable = "SKEIN_LOGIN"

// remoteCommand is what another machine's skein runs here over ssh.
func (a *app) remoteCommand() *cobra.Command {
	return &cobra.Command{
		Use: remote.Command, Hidden: true, DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, words []string) error {
			root := a.rootCommand() // before the flags are parsed, since it resets them
			args, err := a.takeHeader(root, words)
			if err != nil {
				return err
			}
			if len(args) == 2 && args[0] == peer.AnswerCommand {
				return a.answer(cmd.Context(), args[1])
			}
			ctx, cancel := context.WithCancel(cmd.Context())
			defer cancel()
			if slices.Contains(args, "--follow=true") { // without a terminal, no signal tells that the asker has gone
				go func() { _, _ = io.Copy(io.Discard, a.In); cancel() }()
			}
			root.SetArgs(args)
			if err = root.ExecuteContext(ctx); errors.Is(err, launch.ErrNotInstalled) && (a.InIsTerminal || slices.Contains(args, "--detach=true")) {
				return a.retryAfterLogin(words, err)
			}
			return err
		},
	}
}

// takeHeader decodes the words, applies the flags that precede the command, and returns the rest.
func (a *app) takeHeader(root *cobra.Command, words []string) (args []string, err error) {
	for _, word := range words {
		arg, err := remote.Decode(word)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	header := pflag.NewFlagSet(remote.Command, pflag.ContinueOnError)
	header.SetInterspersed(false)
	header.AddFlagSet(root.PersistentFlags())
	header.StringVar(&a.options.View.Host, "as", "", "what the asker calls this machine")
	width, colour := header.Int("width", 0, "of the asker's terminal"), header.Bool("colour", false, "colour the output")
	if err := header.Parse(args); err != nil {
		return nil, err
	} else if header.NArg() == 0 {
		return nil, errors.New("this command is for another machine's skein; see --host")
	}
	if *width > 0 {
		a.Width, a.OutIsTerminal = *width, true
		a.options.Env = a.options.Env.With([]string{"TERM=dumb"}, nil) // the asker has the pager
	}
	if !a.InIsTerminal {
		a.Style, a.ErrStyle = term.Style(*colour), false
	}
	return header.Args(), nil
}

func (a *app) answer(ctx context.Context, text string) error {
	var question peer.Question
	if err := json.Unmarshal([]byte(text), &question); err != nil {
		return err
	}
	a.options.Env.Dir, a.options.WillSearch = a.options.Env.Abs(question.Dir), question.Query != ""
	c, err := a.open()
	if err != nil {
		return err
	}
	answer, err := peer.Reply(ctx, c, question)
	if err != nil {
		return err
	}
	a.close() // an asker that gave up breaks the pipe, and its next question should find the cache made
	return json.NewEncoder(a.Out).Encode(answer)
}

// retryAfterLogin starts over inside the person's login shell. ssh runs a command
// without one, and so without the PATH that most agent CLIs are installed on.
func (a *app) retryAfterLogin(words []string, cause error) error {
	env := a.options.Env
	self, err := os.Executable()
	if err != nil || env.Get("SHELL") == "" || env.Get(loginVariable) != "" {
		return cause
	}
	a.close()
	line := strings.Join(append([]string{"exec", shellescape.Quote(self), remote.Command}, words...), " ") // the words are inert
	return launch.Replace(env, harness.Command{Argv: []string{env.Get("SHELL"), "-l", "-i", "-c", line}, Dir: env.Dir, Set: []string{loginVariable + "=1"}})
}
