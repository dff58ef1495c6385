package session

import "math/bits"

// idTable finds a node by its id. A long transcript's is rebuilt whenever it grows,
// which with a map would be a third of that work.
type idTable struct {
	slots []int32 // one more than a node's index
	count int     // of the nodes that it covers
}

func (t *idTable) find(nodes []Node, id string) (int32, bool) {
	if 2*len(nodes) >= len(t.slots) {
		t.slots, t.count = append(t.slots[:0], make([]int32, 4<<bits.Len(uint(len(nodes)+16)))...), 0
	}
	mask := uint64(len(t.slots) - 1)
	for ; t.count < len(nodes); t.count++ {
		if nodes[t.count].ID == "" {
			continue
		}
		at := hash(nodes[t.count].ID) & mask
		for t.slots[at] != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = int32(t.count + 1)
	}
	for at := hash(id) & mask; t.slots[at] != 0 && id != ""; at = (at + 1) & mask {
		if node := t.slots[at] - 1; nodes[node].ID == id {
			return node, true
		}
	}
	return 0, false
}
