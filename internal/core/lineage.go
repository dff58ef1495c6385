package core

import (
	"cmp"
	"context"
	"slices"
	"time"

	"skein/internal/catalog"
	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/term"
)

// Relative is a session's place in its family.
type Relative struct {
	*catalog.Session
	Depth    int
	Children []*Relative // eldest first
}

// Tree returns the family of one session, from its eldest on record. With nil, it returns
// every family, the latest activity first, and leaves out sessions without relatives.
func (c *Core) Tree(ctx context.Context, of *catalog.Session) ([]*Relative, error) {
	if err := c.Catalog.ReadAll(ctx); err != nil { // any transcript may name a parent
		return nil, err
	}
	var families []*Relative
	for _, root := range Forest(append(c.Catalog.Select(func(*catalog.Session) bool { return true }), c.unwrittenForks()...)) {
		members := root.Flatten()
		if of == nil && (len(members) > 1 || root.ParentID != "") ||
			of != nil && slices.ContainsFunc(members, func(r *Relative) bool { return KeyOf(r.Session) == KeyOf(of) }) {
			families = append(families, root)
		}
	}
	return families, nil
}

// Forest arranges sessions under their parents. One whose parent is not among them stands at the
// top. A family takes the place of its first member in the list.
func Forest(sessions []*catalog.Session) []*Relative {
	nodes := map[*catalog.Session]*Relative{} // only of parents, since most sessions have no kin
	for _, s := range sessions {
		if s.Parent != nil {
			nodes[s.Parent] = nil
		}
	}
	all := make([]Relative, len(sessions))
	for i, s := range sessions {
		all[i].Session = s
		if _, isParent := nodes[s]; isParent {
			nodes[s] = &all[i]
		}
	}
	parents := map[*Relative]*Relative{}
	rootOf := func(node *Relative) *Relative {
		for parents[node] != nil {
			node = parents[node]
		}
		return node
	}
	for i, s := range sessions {
		// Damaged records can name each other as parents.
		if node, parent := &all[i], nodes[s.Parent]; parent != nil && rootOf(parent) != node {
			parents[node], parent.Children = parent, append(parent.Children, node)
		}
	}
	roots, placed := make([]*Relative, 0, len(all)), map[*Relative]bool{}
	for i := range all {
		if root := rootOf(&all[i]); len(root.Children) == 0 {
			roots = append(roots, root)
		} else if !placed[root] {
			placed[root], roots = true, append(roots, root)
			root.arrange(0)
		}
	}
	return roots
}

func (r *Relative) arrange(depth int) {
	r.Depth = depth
	slices.SortFunc(r.Children, func(a, b *Relative) int { return eldestFirst(a.Session, b.Session) })
	for _, child := range r.Children {
		child.arrange(depth + 1)
	}
}

func eldestFirst(a, b *catalog.Session) int {
	return cmp.Or(ForkedAt(a).Compare(ForkedAt(b)), cmp.Compare(a.ID, b.ID))
}

// Flatten lists a family from this member down, each parent before its children.
func (r *Relative) Flatten() []*Relative {
	members := []*Relative{r}
	for _, child := range r.Children {
		members = append(members, child.Flatten()...)
	}
	return members
}

// ForkedAt returns when a session was made from its parent, or zero if nothing tells.
func ForkedAt(s *catalog.Session) time.Time {
	switch {
	case s.Origin.Kind != "":
		return s.Origin.Time
	case s.ParentID == "":
		return time.Time{}
	case s.Summary().ForkedAt.IsZero() && s.Parent != nil && !s.Started().After(s.Parent.Started()):
		return time.Time{} // its start is a copy of its parent's
	}
	return session.Later(s.Summary().ForkedAt, s.Started())
}

// Kind says how a session came from its parent, or "" if it has none.
func Kind(s *catalog.Session) store.Kind {
	if s.ParentID == "" {
		return ""
	}
	return cmp.Or(s.Origin.Kind, store.Fork)
}

// Descent says where a session came from, as in "fork of Fix the tests · forked 3h ago". It is safe to print.
func (c *Core) Descent(s *catalog.Session) string {
	relation, verb := "fork of ", "forked "
	switch Kind(s) {
	case "":
		return ""
	case store.Carry:
		relation, verb = "carried from ", ""
	case store.Compact:
		relation, verb = "compacted from ", ""
	}
	if s.Parent == nil {
		return relation + "session " + safetext.Line(idStart(s.ParentID)) + " — no longer on record"
	}
	text := relation + term.Fit(c.View.Called(s.Parent), 60)
	if at := ForkedAt(s); !at.IsZero() {
		text += " · " + verb + term.Ago(at, c.Now)
	}
	if s.Origin.Kind == store.Branch {
		text += " · from entry " + safetext.Line(session.ShortEntry(s.Origin.Entry))
	}
	if s.Source.Path == "" {
		text += " · not prompted yet"
	}
	return text
}

func idStart(id string) string { return id[:min(len(id), 8)] }

// Called returns a session's name, else its title.
func (v View) Called(s *catalog.Session) string { return cmp.Or(v.Line(s.Name), v.Title(s)) }

// RelativeJSON is a session with its descent.
type RelativeJSON struct {
	SessionJSON
	DescentJSON
	Depth int `json:"depth"`
}

// DescentJSON says how a session came from the one in parent_id.
type DescentJSON struct {
	Kind          *string `json:"kind"`
	ParentHarness *string `json:"parent_harness"`
	ParentEntry   *string `json:"parent_entry"`
	ForkedAt      *string `json:"forked_at"`
}

func descentJSON(s *catalog.Session) DescentJSON {
	if s.ParentID == "" {
		return DescentJSON{}
	}
	return DescentJSON{OrNull(string(Kind(s))), OrNull(ParentKey(s).Harness), OrNull(s.Origin.Entry), OrNull(Timestamp(ForkedAt(s)))}
}

// ParentKey names a session's parent, on record or not. Its ID is empty if there is none.
func ParentKey(s *catalog.Session) store.Key {
	return store.Key{Harness: cmp.Or(s.Origin.Parent.Harness, s.Harness.Info().Name), ID: s.ParentID}
}

// RelativeJSON describes a member of a family.
func (v View) RelativeJSON(r *Relative) RelativeJSON {
	return RelativeJSON{v.JSON(r.Session), descentJSON(r.Session), r.Depth}
}

// withKin reads every transcript that could be a session's parent or child, and looks the session up again.
func (c *Core) withKin(ctx context.Context, s *catalog.Session) (_ *catalog.Session, children []*catalog.Session, err error) {
	key := KeyOf(s)
	var kin []*catalog.Session
	for _, other := range c.Catalog.Sessions() {
		// An unread session is placed at the latest time that it could have.
		if other.Harness == s.Harness && !other.LastActive.Before(s.Started()) || other == s.Parent || other.Origin.Parent == key {
			kin = append(kin, other)
		}
	}
	if err := c.Catalog.Complete(ctx, kin...); err != nil {
		return nil, nil, err
	}
	s = cmp.Or(c.Find(key), s)
	children = c.Catalog.Select(func(other *catalog.Session) bool { return other.Parent == s })
	children = append(children, only(c.unwrittenForks(), func(fork *catalog.Session) bool { return fork.Parent == s })...)
	slices.SortFunc(children, eldestFirst)
	return s, children, nil
}
