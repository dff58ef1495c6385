package catalog

import "slices"

// linkForks resolves each recorded parent, and infers those that copied entries prove.
func (c *Catalog) linkForks() {
	// Few sessions share an origin. Counting some bits of each spares a map of them all.
	counts := make([]uint8, 8*len(c.byID))
	countOf := func(s *Session) *uint8 { return &counts[s.origin%uint64(len(counts))] }
	for _, s := range c.byID {
		if s.ParentID != "" {
			c.resolveParent(s)
		}
		*countOf(s) = min(*countOf(s)+1, 2)
	}
	families := map[uint64][]*Session{}
	for _, s := range c.byID {
		if s.origin != 0 && *countOf(s) > 1 {
			families[s.origin] = append(families[s.origin], s)
		}
	}
	for _, family := range families {
		if len(family) > 1 {
			inferParents(family)
		}
	}
}

func (c *Catalog) resolveParent(s *Session) {
	found := c.WithPrefix(s.Harness, s.ParentID)
	if len(found) > 0 && found[0] != s && (len(found) == 1 || found[0].ID == s.ParentID) {
		s.Parent, s.ParentID = found[0], found[0].ID
	}
}

// inferParents links copies that name no parent. One that holds all of another's
// prompts and more went on from it. Where both went on, nothing tells which was first.
func inferParents(family []*Session) {
	trails := make([][]uint32, len(family))
	for i, s := range family {
		trails[i] = s.Detail().Trail
	}
	for i, s := range family {
		if s.ParentID != "" {
			continue
		}
		longest := 0
		for j, other := range family {
			n := len(trails[j])
			if n == 0 || n < longest || n >= len(trails[i]) || other.ParentID == s.ID || !slices.Equal(trails[j], trails[i][:n]) {
				continue
			}
			if s.Parent, s.ParentID = other, other.ID; n == longest { // contested
				s.Parent, s.ParentID = nil, ""
			}
			longest = n
		}
	}
}
