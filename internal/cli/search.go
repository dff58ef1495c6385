package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"skein/internal/core"
	"skein/internal/safetext"
	"skein/internal/search"
	"skein/internal/session"
	"skein/internal/term"
)

const searchHelp = `Search titles, names, notes, prompts, replies, thinking, and tool input and output.

A session matches when it holds every word, in any case, with or without accents,
also inside a longer word. Punctuation is matched as typed.

  "exact phrase"   these words in this order
  -word            leave out sessions that hold it
  in:prompt        look only there; also in:reply and in:tool
  harness:codex    also dir:billing, branch:fix, file:tax.py and state:running
  since:7d         last active then; also before:2027-01-31

Text that starts with "--", or that is one of this command's flags, goes after "--".`

type searchOptions struct {
	core.SearchOptions
	long, json bool
}

func (a *app) searchCommand() *cobra.Command {
	var options searchOptions
	cmd := &cobra.Command{
		Use:        "search QUERY",
		SuggestFor: []string{"find", "grep"},
		Short:      "Find sessions by anything that was said or run in them",
		Long:       searchHelp,
		Example:    "  skein search webhook retry -staging\n  skein search '\"connection reset\"' in:tool since:7d\n  skein search --regex 'E-10[0-9]{2}'",
		// The flags are parsed below, so that -word can be told from them.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			words, err := parseAround(cmd, args)
			if err != nil {
				return cmd.FlagErrorFunc()(cmd, err)
			}
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			if options.Query = strings.Join(words, " "); strings.TrimSpace(options.Query) == "" {
				return errors.New("QUERY is missing; usage: " + cmd.UseLine())
			}
			return a.runSearch(cmd.Context(), options)
		},
		ValidArgsFunction: completeQuery,
	}
	filterFlags(cmd, &options.Filter)
	cmd.Flags().Lookup("all").Usage = "include archived sessions when the query has only filters; words always find them"
	cmd.Flags().IntVarP(&options.Limit, "limit", "n", screenful, "show at most `N` sessions; 0 is all")
	cmd.Flags().BoolVar(&options.Regex, "regex", false, "take the query, apart from its filters, as a regular expression")
	longFlag(cmd, &options.long)
	jsonFlag(cmd, &options.json)
	return cmd
}

// parseAround parses the flags among args, and returns the query's words.
func parseAround(cmd *cobra.Command, args []string) (words []string, err error) {
	flags := cmd.Flags()
	flags.AddFlagSet(cmd.InheritedFlags())
	var own []string
	for i := 0; i < len(args); i++ {
		flag, inline := flagNamed(flags, args[i])
		switch {
		case args[i] == "--":
			return append(words, args[i+1:]...), flags.Parse(own)
		case flag != nil && !inline && flag.NoOptDefVal == "" && i+1 < len(args):
			own, i = append(own, args[i], args[i+1]), i+1
		case flag != nil, strings.HasPrefix(args[i], "--") && !strings.Contains(args[i], " "):
			own = append(own, args[i])
		default:
			words = append(words, args[i])
		}
	}
	return words, flags.Parse(own)
}

// flagNamed returns the flag that an argument is, and whether it brings its value along.
func flagNamed(flags *pflag.FlagSet, arg string) (flag *pflag.Flag, inline bool) {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		name, _, inline := strings.Cut(long, "=")
		return flags.Lookup(name), inline
	}
	if len(arg) >= 2 && arg[0] == '-' && strings.Trim(arg[2:], "=0123456789") == "" {
		return flags.ShorthandLookup(arg[1:2]), len(arg) > 2
	}
	return nil, false
}

func (a *app) runSearch(ctx context.Context, options searchOptions) error {
	if err := checkLimit(options.Limit); err != nil {
		return err
	}
	if a.options.WillSearch = true; a.options.HostChoice.IsSet() {
		return a.runAcross(ctx, options)
	}
	c, err := a.open()
	if err != nil {
		return err
	}
	result, err := c.Search(ctx, options.SearchOptions)
	if err != nil {
		return err
	}
	a.hintCorrections("", result.Corrections)
	page := hitPage{app: a, query: result.Query, table: sessionTable{core: c, long: options.long, human: a.OutIsTerminal}}
	switch {
	case options.json:
		err = term.JSONArray(a.Streams, result.Hits, c.View.HitJSON)
	case a.OutIsTerminal:
		err = page.print(result.Hits)
	default:
		err = a.Table(nil, page.rows(result.Hits))
	}
	a.warnAll(append(c.Warnings(), result.Warnings...))
	if err != nil {
		return err
	}
	a.sayHidden(result.Hidden.Total, result.Hidden.AtLeast, options.Filter.Sides)
	if len(c.Catalog.Sessions()) == 0 {
		a.explainEmpty(c, options.Filter)
		return errNoMatch
	}
	return a.searchFooter(result, options.json)
}

func (a *app) hintCorrections(lead string, corrections []search.Correction) {
	for _, correction := range corrections {
		if a.options.View.NoContent {
			correction.To = "…"
		}
		a.Hint("%sNothing matches %q; showing the near spelling %q.", lead, correction.From, correction.To)
	}
}

func (a *app) searchFooter(result core.SearchResult, quiet bool) error {
	count := term.Plural(result.Total, "session")
	switch shown := len(result.Hits); {
	case shown == 0:
		a.Hint("No session matches.")
		return errNoMatch
	case result.AtLeast:
		count = fmt.Sprintf("The best %d; more sessions may match (-n 0 for all)", shown)
	case shown < result.Total:
		count = fmt.Sprintf("The best %d of %s (-n 0 for all)", shown, count)
	case quiet || !a.OutIsTerminal:
		return nil
	}
	if quiet || !a.OutIsTerminal {
		a.Hint("%s", count)
	} else {
		a.Hint("%s\nNext: skein log REF · skein fork REF · skein resume ID", count)
	}
	return nil
}

// hitPage lays out search results.
type hitPage struct {
	*app
	query *search.Query
	table sessionTable
}

// rows gives a pipe list's columns, then the best match's REF, kind and text.
func (p hitPage) rows(hits []search.Hit) (rows [][]term.Cell) {
	for _, hit := range hits {
		best := append(hit.Matches, search.Match{})[0]
		rows = append(rows, append(p.table.row(hit.Session),
			term.Cell{Text: matchRef(hit.Session.ID, best.Entry)},
			term.Cell{Text: best.Label()},
			term.Cell{Text: p.highlight(p.table.core.View.Line(best.Text))},
		))
	}
	return rows
}

func (p hitPage) print(hits []search.Hit) error {
	if len(hits) == 0 {
		return nil
	}
	rows := make([][]term.Cell, len(hits))
	for i, hit := range hits {
		rows[i] = p.table.row(hit.Session)
	}
	lines := term.Layout(p.table.columns(p.Width), rows, p.Width, p.Style)
	p.EndProgress()
	out := bufio.NewWriter(p.Out)
	fmt.Fprintln(out, lines[0])
	for i, hit := range hits {
		fmt.Fprintln(out, lines[i+1])
		for _, m := range hit.Matches {
			lead := "  " + p.Style.Paint(term.Cyan, matchRef(hit.Session.ShortID, session.ShortEntry(m.Entry))) + " " + p.Style.Paint(term.Dim, m.Label()) + "  "
			snippet := p.query.Focus(p.table.core.View.Line(m.Text), p.Width-ansi.StringWidth(lead))
			fmt.Fprintln(out, strings.TrimRight(term.Fit(lead+p.highlight(snippet), p.Width), " "))
		}
		if len(hit.Matches) > 0 {
			fmt.Fprintln(out)
		}
	}
	return out.Flush()
}

func (p hitPage) highlight(text string) string {
	var marked strings.Builder
	done := 0
	for _, r := range p.query.Highlights(text) {
		marked.WriteString(text[done:r[0]] + p.Style.Paint(term.Highlight, text[r[0]:r[1]]))
		done = r[1]
	}
	return marked.String() + text[done:]
}

func matchRef(id, entry string) string { return safetext.Line(strings.TrimSuffix(id+":"+entry, ":")) }
