package transcript

import (
	"encoding/binary"
	"slices"

	"skein/internal/session"
)

const minShortID = 8

// names holds the lengths of the short ids that need more than the minimum.
type names struct {
	lengths map[string]int
	longest int
}

// ShortID returns the shortest prefix of an entry's id, of eight or more characters, that no other has.
func (t *Transcript) ShortID(node int32) string {
	id := t.Tree.Nodes[node].ID
	if t.source.IsHelper() && len(session.ShortEntry(id)) > minShortID {
		return id // a prefix that is a clock would match the parent's entries too
	}
	return id[:min(len(id), max(minShortID, t.shortNames().lengths[id]))]
}

// ShortIDWidth returns the room that most short ids need.
func (t *Transcript) ShortIDWidth() int {
	if last := int32(len(t.Tree.Nodes) - 1); last >= 0 {
		return max(t.shortNames().longest, len(t.ShortID(last)))
	}
	return minShortID
}

func (t *Transcript) shortNames() *names {
	if t.names != nil {
		return t.names
	}
	t.names = &names{lengths: map[string]int{}, longest: minShortID}
	ids := sharingStarts(t.Tree.Nodes)
	slices.Sort(ids)
	for i := 1; i < len(ids); i++ {
		a, b, shared := ids[i-1], ids[i], 0
		for shared < min(len(a), len(b)) && a[shared] == b[shared] {
			shared++
		}
		t.names.lengths[a], t.names.lengths[b] = max(t.names.lengths[a], shared+1), shared+1
		if len(ids) > len(t.Tree.Nodes)/2 { // a chance collision should not widen every line
			t.names.longest = max(t.names.longest, shared+1)
		}
	}
	return t.names
}

// sharingStarts returns the ids that may start like another. Sorting only those keeps a huge transcript quick.
func sharingStarts(nodes []session.Node) (ids []string) {
	slots := make([]uint8, 32*len(nodes)+1)
	slot := func(id string) *uint8 {
		var start [minShortID]byte
		copy(start[:], id)
		return &slots[binary.LittleEndian.Uint64(start[:])%uint64(len(slots))]
	}
	for i := range nodes {
		count := slot(nodes[i].ID)
		*count = min(*count+1, 2)
	}
	for i := range nodes {
		if id := nodes[i].ID; id != "" && *slot(id) > 1 {
			ids = append(ids, id)
		}
	}
	return ids
}
