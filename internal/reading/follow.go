package reading

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"skein/internal/core"
)

// revisable is how many of the last entries are read again after a change. Some
// stores add a tool's result to an entry that they wrote before.
const revisable = 8

// shownEntry is an entry that was streamed lately, and a hash of each of its blocks.
type shownEntry struct {
	id     string
	blocks []uint64
}

// Continuing streams Events, then what each later reading of the transcript adds
// or takes back, for as long as next returns one.
func (r *Reader) Continuing(next func(core.Conversation) (core.Conversation, bool, error)) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for event, err := range r.Events() {
			if !yield(event, err) || err != nil {
				return
			}
		}
		for {
			later, ok, err := next(r.conversation)
			if err != nil {
				yield(Event{}, err)
			}
			if err != nil || !ok || !r.advance(later, yield) {
				return
			}
		}
	}
}

func (r *Reader) advance(later core.Conversation, yield func(Event, error) bool) bool {
	before := r.conversation
	r.conversation = later
	known := make([]bool, len(later.Active))
	var rewound []string
	for node := range int32(len(before.Active)) {
		same, kept := later.Same(before.Transcript, node)
		if before.Active[node] && r.wants(before, node) && (!kept || !later.Active[same]) {
			rewound = append(rewound, r.view.Label(before.Tree.Nodes[node].ID))
		}
		if kept { // unless it has come back, or has only now got something to show
			known[same] = !later.Active[same] || before.Active[node] && r.wants(before, node)
		}
	}
	r.recent = slices.DeleteFunc(r.recent, func(shown shownEntry) bool {
		node, kept := later.Tree.Index(shown.id)
		if kept = kept && later.Active[node]; kept {
			known[node] = false
		}
		return !kept
	})
	return (rewound == nil || yield(Event{Rewound: rewound}, nil)) && r.emit(func(node int32) bool { return !known[node] }, yield)
}

// keepUnseen takes the blocks that were streamed before out of an entry, and reports whether it is worth showing.
func (r *Reader) keepUnseen(id string, entry *Entry) bool {
	hashes := make([]uint64, len(entry.Blocks))
	for i, b := range entry.Blocks {
		hashes[i] = xxhash.Sum64String(b.Text) ^ xxhash.Sum64String(b.Call)*31 + uint64(b.Kind)
	}
	at := slices.IndexFunc(r.recent, func(shown shownEntry) bool { return shown.id == id })
	if at < 0 {
		r.recent = append(r.recent[max(0, len(r.recent)+1-revisable):], shownEntry{id, hashes})
		return len(entry.Blocks) > 0 || entry.Target
	}
	all := entry.Blocks
	entry.Blocks, entry.OpensTurn = nil, false
	for i, hash := range hashes {
		if !slices.Contains(r.recent[at].blocks, hash) {
			entry.Blocks = append(entry.Blocks, all[i])
		}
	}
	r.recent[at].blocks = hashes
	return len(entry.Blocks) > 0
}
