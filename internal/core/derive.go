package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/carry"
	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/term"
	"skein/internal/transcript"
	"skein/internal/worktree"
)

// DeriveOptions are the choices of a fork, a carry or a compaction. The zero value gives the defaults.
type DeriveOptions struct {
	LaunchOptions
	Name     string
	Worktree bool
	// Placement is where the caller will launch the plan, so that nothing is made if that cannot work.
	Placement Placement
	// Unlaunched says that the caller will only show the command.
	Unlaunched bool

	To      harness.Harness // for a carry; nil is the session's own
	Budget  int64           // for a carry, in tokens
	Keep    int             // exchanges that a summary leaves word for word; at least one
	NoModel bool
	// Asking, if set, hears before each request for a summary, which can take minutes.
	Asking func(cli string)
}

// Derived is a new session that continues another. Its name and parent are recorded; pass its Plan to Launch.
type Derived struct {
	Plan
	Notes    []string // what was left out or decided, a line each
	Worktree *worktree.Worktree
	Lost     *carry.Lost
	Summary  string // "model" or "digest", if one was written
}

// derivation is a Derived in the making.
type derivation struct {
	Derived
	core    *Core
	parent  *catalog.Session
	options DeriveOptions
	point   carry.Point
	draft   harness.NewSession
}

// pointOf finds where a REF lets a conversation go on.
func (c *Core) pointOf(ctx context.Context, ref Ref) (*transcript.Transcript, carry.Point, error) {
	found, err := c.Read(ctx, ref)
	t, entry := found.Transcript, ref.Entry
	if err == nil && t.Source() != ref.Session.Transcript {
		t, entry, err = c.ownEntryAt(ctx, found)
	}
	if err != nil {
		return nil, carry.Point{}, err
	}
	point, err := carry.At(t, entry)
	return t, point, err
}

// ownEntryAt finds where a session stood at an entry of its subagent, whose conversation no CLI continues.
func (c *Core) ownEntryAt(ctx context.Context, helper Conversation) (own *transcript.Transcript, id string, err error) {
	var at time.Time
	if err = helper.Visit([]int32{helper.Target}, harness.Outline, func(_ int, entry *session.Entry) { at = entry.Time }); err != nil {
		return nil, "", err
	}
	if own, err = transcript.Open(ctx, c.Catalog, helper.Session.Transcript); err != nil {
		return nil, "", err
	}
	if id, err = own.LatestBy(at); err == nil && id == "" {
		err = errors.New("that entry is a subagent's, from before the session's own; name one that skein log shows")
	}
	return own, id, err
}

// derive makes every check that it can before anything is written.
func (c *Core) derive(ctx context.Context, ref Ref, kind store.Kind, options DeriveOptions) (d *derivation, err error) {
	s := ref.Session
	d = &derivation{core: c, parent: s, options: options}
	if d.Harness, d.Args = s.Harness, options.Args; options.To != nil {
		d.Harness = options.To
	}
	if strings.HasPrefix(s.ID, "-") {
		return nil, fmt.Errorf("cannot continue %q: %s would read that id as a flag", s.ID, s.Harness.Info().Title)
	}
	if !options.Unlaunched {
		if err := c.CanLaunch(d.Harness, options.Placement); err != nil {
			return nil, err
		}
	}
	dir, err := c.launchDir(s, options.Dir)
	if err != nil {
		return nil, err
	}
	own, point, err := c.pointOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	if d.point = point; ref.Entry != "" && len(own.Tree.Find(ref.Entry)) == 0 {
		d.note("That entry is a subagent's, so this goes on from where the session itself stood then.")
	}
	if d.point.Unfinished {
		d.note("A tool call that has no result yet is left out.")
	}
	if skipped := s.Skips().Count; skipped > 0 {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s of %s could not be read; see skein doctor", term.Plural(skipped, "record"), s.ShortID))
	}
	if kind == store.Fork && ref.Entry != "" && !d.point.Whole {
		kind = store.Branch
	}
	d.Origin = store.Origin{Kind: kind, Parent: KeyOf(s), Entry: d.point.Entry}
	if options.Name == "" {
		d.Name = store.Name{Text: d.defaultName(), Minted: true}
	} else if d.Name.Text, err = CheckName(options.Name); err != nil {
		return nil, err
	}
	d.draft = harness.NewSession{Options: c.harnessOptions(d.Harness, options.LaunchOptions, dir), Launches: !options.Unlaunched}
	if !c.View.NoContent { // a CLI shows its name, and it is part of the command
		d.draft.Name = d.Name.Text
	}
	if d.Harness == s.Harness {
		d.draft.Parent = s.Target()
	}
	return d, d.permit()
}

func (d *derivation) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// permit settles the level: the one asked for, else the parent's, and never a wider one unless the person allowed it.
func (d *derivation) permit() error {
	from, to := d.parent.Harness.Info(), d.Harness.Info()
	level := d.options.For(d.parent).Permissions
	inherited := d.options.Permissions == 0 && d.Harness != d.parent.Harness
	if inherited {
		level = d.parent.Permissions()
	}
	if inherited && level == session.All && d.rehearse(d.parent.Harness, session.Ask, "") != nil {
		level = session.Ask // that it never asked was no choice of the person's
		d.note("%s has no permission level to pass on, so %s will ask; choose another with --permissions.", from.Title, to.Title)
	}
	err := d.rehearse(d.Harness, level, d.options.Prompt)
	if _, unsupported := errors.AsType[*harness.UnsupportedError](err); unsupported && inherited {
		if !slices.Contains(d.core.Config.Unrestricted, to.Name) {
			return fmt.Errorf("%w, or for good with unrestricted = [%q] in config.toml", err, to.Program)
		}
		d.note("%s cannot be held to %q permissions, and runs with all, as your config allows.", to.Title, level)
		level, err = session.All, d.rehearse(d.Harness, session.All, d.options.Prompt)
	}
	d.draft.Permissions, d.Permissions = level, level
	return err
}

// rehearse reports whether a harness would refuse to open a new session with a level and a prompt.
func (d *derivation) rehearse(h harness.Harness, level session.Permissions, prompt string) error {
	made, err := harness.NewSession{Options: harness.Options{Env: d.core.Env, Permissions: level, Prompt: prompt}}.Open(h, "id", "")
	if err == nil && d.options.Unlaunched {
		_, err = Printable(made.Command)
	}
	return cmp.Or(err, canType(made.Command))
}

// finish gives the session its folder, has create add it to the store, and records where it came from.
func (d *derivation) finish(ctx context.Context, create func() (harness.Made, error)) (Derived, error) {
	if d.options.Worktree {
		tree, err := worktree.Create(ctx, worktree.Options{Env: d.core.Env, Dir: d.draft.Dir, Name: cmp.Or(d.draft.Name, string(d.Origin.Kind))})
		if err != nil {
			return Derived{}, err
		}
		d.Worktree, d.draft.Dir = &tree, tree.Dir
		d.note("It works in %s, on the branch %s.", d.core.Env.Tilde(tree.Root), tree.Branch)
		d.Warnings = append(d.Warnings, tree.Lacks...)
	}
	d.draft.Now = time.Now()
	made, err := create()
	if err != nil {
		if d.Worktree != nil {
			err = errors.Join(err, d.Worktree.Discard(context.WithoutCancel(ctx)))
		}
		return Derived{}, err
	}
	if d.ID, d.Command, d.Unwritten = made.ID, made.Command, made.Deferred; d.options.Unlaunched {
		d.Command, _ = d.Command.Standalone() // rehearse found that it can
	}
	if made.ID == "" {
		return d.Derived, nil // Launch records it, and it is bound once the CLI has minted the id
	}
	// The session exists whether or not it is ever launched. A launch that is over at once keeps its spec.
	spec := store.Launch{
		Session: store.Key{Harness: d.Harness.Info().Name, ID: made.ID}, Dir: d.draft.Dir,
		Permissions: d.Permissions, Started: time.Now(), Name: d.Name, Origin: d.Origin,
	}
	err = d.core.Store.Update(func(tx *store.Tx) error {
		if err := tx.AddLaunch(&spec); err != nil {
			return err
		}
		return errors.Join(tx.SetUnwritten(spec.Session, made.Deferred), tx.EndLaunch(spec.ID, spec.Started))
	})
	if err != nil && d.options.Unlaunched { // otherwise Launch says so
		d.Warnings = append(d.Warnings, fmt.Sprintf("the new session's name and parent are not recorded: %v", err))
	}
	return d.Derived, nil
}

// DerivedJSON is a new session as programs see it.
type DerivedJSON struct {
	Harness       string      `json:"harness"`
	ID            *string     `json:"id"`
	Name          *string     `json:"name"`
	Kind          store.Kind  `json:"kind"`
	ParentHarness string      `json:"parent_harness"`
	ParentID      string      `json:"parent_id"`
	ParentEntry   string      `json:"parent_entry"`
	Permissions   *string     `json:"permissions"`
	Branch        *string     `json:"branch"`
	Summary       *string     `json:"summary"`
	Lost          *carry.Lost `json:"lost"`
	Notes         []string    `json:"notes"`
	Pane          *string     `json:"pane"`
	*CommandJSON
}

// DerivedJSON describes a new session.
func (v View) DerivedJSON(d Derived) DerivedJSON {
	described := DerivedJSON{
		Harness: d.Harness.Info().Name, ID: OrNull(d.ID), Name: OrNull(v.Line(d.Name.Text)), Kind: d.Origin.Kind,
		ParentHarness: d.Origin.Parent.Harness, ParentID: d.Origin.Parent.ID, ParentEntry: d.Origin.Entry,
		Permissions: OrNull(d.Permissions.String()), Summary: OrNull(d.Summary), Lost: d.Lost,
		Notes: append([]string{}, d.Notes...), CommandJSON: CommandAsJSON(d.Command),
	}
	if d.Worktree != nil {
		described.Branch = &d.Worktree.Branch
	}
	return described
}
