package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/term"
)

const keepHelp = `Protect sessions from their CLI's clean-up. Claude Code and Gemini CLI delete them after 30 days.

A kept session stays listed and searchable, and resume puts it back. skein keeps a hard
link to each file, which takes no room and follows new turns, or else a compressed copy.
What is kept is the transcript itself, with any secrets in it.`

type keepOptions struct{ all, stop, list, drop, force, json bool }

func (a *app) keepCommand() *cobra.Command {
	var options keepOptions
	cmd := &cobra.Command{
		Use:               "keep [REF...]",
		Short:             "Protect sessions from being deleted by their CLI",
		Long:              keepHelp,
		Example:           "  skein keep 3f9a\n  skein keep --all\n  skein keep --list\n  skein keep --drop 3f9a",
		ValidArgsFunction: a.offerRefs,
		RunE: func(cmd *cobra.Command, refs []string) error {
			if err := options.check(refs); err != nil {
				return err
			}
			return a.runKeep(cmd.Context(), refs, options)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.all, "all", false, "keep every session, now and whenever skein sees a new one")
	flags.BoolVar(&options.stop, "stop", false, "end --all; what is kept stays kept")
	flags.BoolVar(&options.list, "list", false, "show what is kept, and its size")
	flags.BoolVar(&options.drop, "drop", false, "stop keeping REF, or with --all anything, and delete skein's copy")
	flags.BoolVar(&options.force, "force", false, "let --drop --all delete sessions that only skein has")
	jsonFlag(cmd, &options.json)
	return cmd
}

func (o keepOptions) check(refs []string) error {
	chooses := len(refs) > 0 || o.all
	switch {
	case len(refs) > 0 && o.all:
		return errors.New("--all covers every session; leave out the REF or --all")
	case o.list && (chooses || o.stop || o.drop), o.stop && (chooses || o.drop):
		return errors.New("--list and --stop each stand alone; see skein keep --help")
	case o.force && !o.drop:
		return errors.New("--force goes only with --drop")
	case !chooses && !o.list && !o.stop:
		return errors.New("REF is missing; name a session, or use --all or --list")
	}
	return nil
}

func (a *app) runKeep(ctx context.Context, refs []string, options keepOptions) error {
	c, err := a.open()
	if err != nil {
		return err
	}
	switch {
	case options.list:
		return a.listKept(ctx, c, options.json, true)
	case len(refs) > 0:
		return a.keepEach(ctx, c, refs, options)
	case options.stop:
		err = c.StopKeepingAll()
	case options.drop:
		err = c.DropAll(ctx, options.force)
	default:
		err = c.KeepAll(ctx)
	}
	if err != nil {
		return err
	}
	if a.opened, err = c.Settle(ctx); err != nil {
		return err
	}
	return a.listKept(ctx, a.opened, options.json, false)
}

func (a *app) keepEach(ctx context.Context, c *core.Core, refs []string, options keepOptions) (err error) {
	var sessions []*catalog.Session
	for _, text := range refs { // a mistake in any REF changes nothing
		_, ref, err := a.resolve(ctx, text)
		if err != nil {
			return err
		}
		sessions = append(sessions, ref.Session)
	}
	change, described := c.Keep, []core.KeptJSON{}
	if options.drop {
		change = c.Drop
	}
	for _, s := range sessions {
		kept := c.DescribeKept(s)
		if err = change(s); err != nil {
			break
		}
		if !options.drop {
			kept = c.DescribeKept(s)
		}
		described = append(described, kept)
		a.Hint("%s", keptSentence(kept, options.drop))
	}
	if options.drop {
		var settleErr error
		a.opened, settleErr = c.Settle(ctx)
		err = errors.Join(err, settleErr)
	}
	if err == nil && options.json {
		return a.JSON(described)
	}
	return err
}

func keptSentence(kept core.KeptJSON, dropped bool) string {
	s, size := kept.Session, term.Bytes(kept.Bytes)
	switch {
	case dropped && s.Source.Kept:
		return fmt.Sprintf("Dropped %s, which only skein had (%s).", s.ShortID, size)
	case dropped:
		return fmt.Sprintf("%s is no longer kept; %s still has it.", s.ShortID, s.Harness.Info().Title)
	case kept.Storage == "copied":
		return fmt.Sprintf("Kept %s as a compressed copy (%s), since it cannot be linked. Each skein command adds its new turns.", s.ShortID, size)
	}
	return fmt.Sprintf("Kept %s (%s).", s.ShortID, size)
}

func (a *app) listKept(ctx context.Context, c *core.Core, asJSON, withRows bool) error {
	kept, err := c.Kept(ctx)
	switch {
	case err != nil:
		return err
	case asJSON:
		err = term.JSONArray(a.Streams, kept, itself)
	case withRows && len(kept) > 0:
		err = a.printKept(c, kept)
	}
	a.warnAll(c.Warnings())
	var bytes, own int64
	for _, k := range kept {
		bytes, own = bytes+k.Bytes, own+k.OwnBytes
	}
	summary := "Nothing is kept."
	if len(kept) > 0 {
		summary = fmt.Sprintf("%s kept: %s, of which %s is not shared with the CLIs' stores.", term.Plural(len(kept), "session"), term.Bytes(bytes), term.Bytes(own))
	}
	if c.KeepsAll() {
		a.Hint("%s\nNew sessions are kept too, whenever skein runs; skein keep --stop ends that.", summary)
	} else {
		a.Hint("%s\nNew sessions are not kept; skein keep --all keeps them.", summary)
	}
	return err
}

func (a *app) printKept(c *core.Core, kept []core.KeptJSON) error {
	table := sessionTable{core: c, human: a.OutIsTerminal}
	columns := []term.Column{
		{Header: "HARNESS"}, {Header: "ID"}, {Header: "CWD", Min: 10, Fit: term.FitPath, Drop: 2}, {Header: "ACTIVE", Drop: 1},
		{Header: "STORAGE"}, {Header: "SIZE"}, {Header: "TITLE", Min: 16},
	}
	rows := make([][]term.Cell, len(kept))
	for i, k := range kept {
		row, storage, size := table.row(k.Session), term.Cell{Text: k.Storage, Colour: term.Dim}, fmt.Sprint(k.Bytes)
		if k.Session.Source.Kept {
			storage.Colour = term.Green
		}
		if table.human {
			size = term.Bytes(k.Bytes)
		}
		rows[i] = []term.Cell{row[0], row[1], row[2], row[4], storage, {Text: size}, {Text: heading(c.View, k.Session)}}
	}
	return a.Table(columns, rows)
}
