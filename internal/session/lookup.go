package session

import "math/bits"

// lookup finds an item of a list that only grows, by a hash. A long transcript's are
// rebuilt whenever it grows, and maps would be slower to build and larger.
type lookup struct {
	slots []int32 // one more than an item's index
	count int     // of the items that it covers
}

// emptied returns an empty one that takes over this one's memory.
func (l *lookup) emptied() lookup { return lookup{slots: l.slots[:0]} }

// cover takes in a list's new items. One whose hash is zero is left out.
func (l *lookup) cover(items int, hashOf func(item int) uint64) {
	if 2*items >= len(l.slots) {
		l.slots, l.count = append(l.slots[:0], make([]int32, 2<<bits.Len(uint(items+items/8+32)))...), 0
	}
	mask := uint64(len(l.slots) - 1)
	for ; l.count < items; l.count++ {
		at := hashOf(l.count)
		if at == 0 {
			continue
		}
		for l.slots[at&mask] != 0 {
			at++
		}
		l.slots[at&mask] = int32(l.count + 1)
	}
}

func (l *lookup) find(hash uint64, is func(item int32) bool) (int32, bool) {
	for mask := uint64(len(l.slots) - 1); l.slots[hash&mask] != 0; hash++ {
		if item := l.slots[hash&mask] - 1; is(item) {
			return item, true
		}
	}
	return 0, false
}
