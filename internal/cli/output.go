package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/term"
)

func (a *app) warnAll(warnings []string) {
	for _, warning := range warnings {
		a.Warn(warning)
	}
}

func (a *app) hintAll(notes []string) {
	for _, note := range notes {
		a.Hint("%s", note)
	}
}

func (a *app) path(path string) string {
	return safetext.Line(a.options.Env.Tilde(a.options.View.Folder(path)))
}

// when is an age for a person, and a timestamp for a pipe.
func (a *app) when(t time.Time) string {
	if a.OutIsTerminal {
		return term.Age(t, time.Now())
	}
	return core.Timestamp(t)
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

func itself[T any](value T) T { return value }

func (a *app) onTerminal() bool { return a.InIsTerminal && a.OutIsTerminal }

func (a *app) confirm(ctx context.Context, yes bool, action string) error {
	if yes {
		return nil
	} else if !a.InIsTerminal {
		return fmt.Errorf("this would %s; there is no terminal to ask on, so add --yes", action)
	}
	answer, err := a.Ask(ctx, strings.ToUpper(action[:1])+action[1:]+"? [y/N] ")
	if answer = strings.ToLower(answer); err == nil && answer != "y" && answer != "yes" {
		return context.Canceled
	}
	return err
}

// printItems prints items as JSON or through print, or else says ifNone.
func printItems[T any](a *app, items []T, asJSON bool, ifNone string, print func([]T) error) error {
	if asJSON {
		return term.JSONArray(a.Streams, items, itself)
	} else if len(items) == 0 {
		a.Hint("%s", ifNone)
		return nil
	}
	return print(items)
}

// page shows text through the pager.
func (a *app) page(ctx context.Context, text string) error {
	return a.Pager(a.options.Env).Show(ctx, 0, func(_ context.Context, out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	})
}
