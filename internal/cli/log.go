package cli

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/reading"
	"skein/internal/term"
)

const (
	followedTurns = 10
	scrollback    = 1000 // entries above the one that the pager opens at
)

type logOptions struct {
	reading.Options
	follow, json bool
}

type events = iter.Seq2[reading.Event, error]

func (a *app) logCommand() *cobra.Command {
	var options logOptions
	var tail int
	cmd := &cobra.Command{
		Use:               "log REF",
		SuggestFor:        []string{"read", "cat", "view"},
		Short:             "Read a conversation",
		Long:              "Read a conversation. ID:ENTRY opens at that entry and shows it whole.",
		Example:           "  skein log 3f9a\n  skein log 3f9a:71c02b9e\n  skein log . --tail 1 --follow",
		Args:              needs("REF"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			if tail < 0 {
				return fmt.Errorf("--tail %d is negative; give a number of turns", tail)
			} else if cmd.Flags().Changed("tail") {
				options.Tail = &tail
			}
			return a.runLog(cmd.Context(), args[0], options)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Boilerplate, "full", false, "fold and cut nothing, and list what the harness added")
	flags.IntVarP(&tail, "tail", "n", 0, "show only the last `N` turns")
	flags.BoolVarP(&options.follow, "follow", "f", false, "show the last 10 turns, then new entries as they come")
	branchesFlag(cmd, &options.Branches)
	jsonFlag(cmd, &options.json)
	return cmd
}

func (a *app) runLog(ctx context.Context, ref string, options logOptions) error {
	c, err := a.open()
	if err != nil {
		return err
	}
	var pager term.Pager
	if !options.json && !options.follow {
		if pager = a.Pager(c.Env); options.Tail == nil && !options.Branches {
			if head, ok := c.Glimpse(ctx, ref); ok {
				return a.logHeadFirst(ctx, pager, ref, head, options)
			}
		}
	}
	_, conversation, err := a.read(ctx, ref)
	if err != nil {
		return err
	}
	if pager.Seeks() {
		options.Before = scrollback
	} else if options.follow && options.Tail == nil && conversation.Target < 0 {
		options.Tail = new(followedTurns)
	}
	reader, err := reading.NewReader(c.View, conversation, options.Options)
	if err != nil {
		return err
	}
	defer a.warnOfDamage(conversation)
	a.EndProgress()
	followed := reader.Continuing(func(last core.Conversation) (core.Conversation, bool, error) {
		next, err := c.Await(ctx, last)
		return next, true, err
	})
	switch {
	case options.follow && options.json:
		return reading.WriteStream(a.Out, followed)
	case options.follow:
		return copyLines(ctx, a.Out, a.logLines(conversation, followed, options))
	case options.json:
		return reading.WriteArray(a.Out, reader.Events())
	}
	return pageFromTarget(ctx, pager, conversation.Target >= 0, a.logLines(conversation, reader.Events(), options))
}

// logHeadFirst shows the start of a large transcript while the rest is still being read.
func (a *app) logHeadFirst(ctx context.Context, pager term.Pager, ref string, head core.Conversation, options logOptions) error {
	reader, err := reading.NewReader(a.options.View, head, options.Options)
	if err != nil {
		return err
	}
	whole := head
	defer func() { a.warnOfDamage(whole) }()
	return pager.Show(ctx, 0, func(ctx context.Context, out io.Writer) error {
		return copyLines(ctx, out, a.logLines(head, reader.Continuing(func(last core.Conversation) (core.Conversation, bool, error) {
			if last != head {
				return last, false, nil
			}
			_, read, err := a.read(ctx, ref)
			if err == nil {
				whole = read
			}
			return read, true, err
		}), options))
	})
}

// chunk is the text of one item.
type chunk struct {
	text          []byte
	target, flush bool
}

func (a *app) logLines(conversation core.Conversation, events events, options logOptions) iter.Seq2[chunk, error] {
	view := a.options.View
	layout := reading.Layout{
		Width: a.readingWidth(), IDWidth: conversation.ShortIDWidth(), Style: a.Style, Full: options.Boilerplate, Hidden: view.NoContent,
	}
	return func(yield func(chunk, error) bool) {
		if !yield(chunk{text: join(layout.Header(view, conversation))}, nil) {
			return
		}
		for item, err := range reading.Items(events) {
			if !yield(chunk{join(layout.Lines(item)), item.IsTarget(), item.Pause}, err) {
				return
			}
		}
	}
}

func copyLines(ctx context.Context, w io.Writer, chunks iter.Seq2[chunk, error]) error {
	out := bufio.NewWriterSize(w, 16<<10)
	defer out.Flush() //nolint:errcheck // only after another failure: the last chunk flushes
	for c, err := range chunks {
		if err == nil {
			_, err = out.Write(c.text)
		}
		if err == nil && c.flush {
			err = out.Flush()
		}
		if err != nil {
			return err
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// pageFromTarget holds back the lines above the target, since the pager must be told how many there are.
func pageFromTarget(ctx context.Context, pager term.Pager, hasTarget bool, chunks iter.Seq2[chunk, error]) error {
	next, stop := iter.Pull2(chunks)
	defer stop()
	var above []byte
	c, err, more := next()
	for ; more && err == nil && hasTarget && !c.target; c, err, more = next() {
		above = append(above, c.text...)
	}
	skip := bytes.Count(above, []byte("\n"))
	c.text = append(above, c.text...)
	return pager.Show(ctx, skip, func(ctx context.Context, out io.Writer) error {
		return copyLines(ctx, out, func(yield func(chunk, error) bool) {
			for more && yield(c, err) {
				c, err, more = next()
			}
		})
	})
}
