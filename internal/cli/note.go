package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/store"
	"skein/internal/term"
)

func (a *app) noteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "note",
		Aliases: []string{"notes"},
		Short:   "Keep notes on a session",
		Example: "  skein note add 3f9a 'the retry test is still flaky'\n  skein note list 3f9a\n  skein note rm 3f9a 2",
	}
	cmd.AddCommand(a.noteAddCommand(), a.noteListCommand(), a.noteRemoveCommand())
	return onlyCommands(cmd)
}

func (a *app) noteAddCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "add REF TEXT",
		Short:             `Add a note and print its id; "-" reads the text from standard input`,
		Args:              needsMore("REF", "TEXT"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, key, err := a.resolveKey(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			text := []byte(strings.Join(args[1:], " "))
			if string(text) == "-" {
				if text, err = io.ReadAll(io.LimitReader(a.In, core.LongestNote+1)); err != nil {
					return err
				}
			}
			id, err := c.AddNote(key, string(text))
			if err == nil {
				_, err = fmt.Fprintln(a.Out, id)
			}
			return err
		},
	}
}

func (a *app) noteListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "list [REF]",
		Aliases:           []string{"ls"},
		Short:             "List a session's notes, or all notes",
		Args:              needs("[REF]"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.open()
			if err != nil {
				return err
			}
			notes, err := c.AllNotes()
			if len(args) > 0 {
				var key store.Key
				key, err = c.ResolveKey(cmd.Context(), args[0])
				notes = c.Notes(key)
			} else if err == nil && a.OutIsTerminal && len(notes) > 0 {
				err = c.Catalog.ReadAll(cmd.Context()) // for the titles
			}
			if err != nil {
				return err
			}
			return printItems(a, notes, asJSON, "No notes. Add one with: skein note add REF TEXT", func(notes []core.NoteJSON) error {
				_, err := fmt.Fprint(a.Out, a.noteLines(c, notes, len(args) == 0))
				return err
			})
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// noteLines lays notes out whole for a person, and one to a line for a pipe.
func (a *app) noteLines(c *core.Core, notes []core.NoteJSON, underSessions bool) string {
	var text strings.Builder
	last := ""
	for _, note := range notes {
		key := store.Key{Harness: note.Harness, ID: note.SessionID}
		ref := safetext.Line(core.RefOf(key))
		if !a.OutIsTerminal {
			fmt.Fprintf(&text, "%d\t%s\t%s\t%s\n", note.ID, ref, note.Time.Format(time.RFC3339), safetext.Line(note.Text))
			continue
		}
		if underSessions && ref != last {
			owner := a.Style.Paint(term.Yellow, ref) // its transcript is gone
			if s := c.Find(key); s != nil {
				owner = a.mention(s)
			}
			text.WriteString(term.Fit(owner, a.Width) + "\n")
		}
		last = ref
		margin := fmt.Sprintf("%4d %4s  ", note.ID, term.Age(note.Time, c.Now))
		text.WriteString(a.Style.Paint(term.Dim, margin) + strings.ReplaceAll(note.Text, "\n", "\n"+strings.Repeat(" ", len(margin))) + "\n")
	}
	return text.String()
}

func (a *app) noteRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "rm REF ID...",
		SuggestFor:        []string{"remove", "delete"},
		Short:             "Remove notes, by the ids that note list shows",
		Args:              needsMore("REF", "ID"),
		ValidArgsFunction: a.completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			var ids []int64
			for _, arg := range args[1:] {
				id, err := strconv.ParseInt(arg, 10, 64)
				if err != nil {
					return fmt.Errorf("%q is not the id of a note; skein note list shows them", arg)
				}
				if !slices.Contains(ids, id) {
					ids = append(ids, id)
				}
			}
			c, key, err := a.resolveKey(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return c.RemoveNotes(key, ids...)
		},
	}
}
