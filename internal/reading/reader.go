package reading

import (
	"errors"
	"iter"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/session"
)

// settings are not worth a mark when they are abandoned.
const settings session.Kinds = 1<<session.Command | 1<<session.ModelChange

// Options choose the part of a conversation to read. The zero value is all of it, as it stands.
type Options struct {
	Branches    bool  // abandoned branches too
	Boilerplate bool  // what the harness added too
	Tail        *int  // only this many of the last turns
	Before      int   // with a target, also this many entries before it
	From        int32 // if above zero, the node to go on from, as an earlier read's Entry named it
}

// Event is an entry, or what takes the place of some. Only one field is set.
type Event struct {
	Entry     *Entry
	Earlier   int      // so many entries precede the first one shown
	Abandoned int      // so many entries of an abandoned branch are left out here
	Rewound   []string // the ids of entries that were shown, and have left the conversation since
	CaughtUp  bool     // nothing more is known for now
}

// Reader streams one conversation.
type Reader struct {
	view         core.View
	conversation core.Conversation
	options      Options
	calls        map[string]Block // those that still lack a result
	recent       []shownEntry
}

// NewReader reads from the conversation's target, if it has one. The target is
// shown whatever it holds, and brings the abandoned branches along if it is on one.
func NewReader(view core.View, conversation core.Conversation, options Options) (*Reader, error) {
	if target := conversation.Target; target >= 0 && options.Tail != nil {
		return nil, errors.New("an entry and --tail both say where to start; leave one out")
	} else if target >= 0 && !conversation.Active[target] {
		options.Branches = true
	}
	return &Reader{view: view, conversation: conversation, options: options, calls: map[string]Block{}}, nil
}

// shown returns the kinds of block that are read.
func (r *Reader) shown() session.Kinds {
	if r.options.Boilerplate {
		return ^session.Kinds(0)
	}
	return ^boilerplate
}

// wants reports whether a node has something to show.
func (r *Reader) wants(v core.Conversation, node int32) bool {
	return node == v.Target || v.Tree.Nodes[node].Kinds&r.shown() != 0 && (v.Active[node] || r.options.Branches)
}

// start returns the first node to show.
func (r *Reader) start() int32 {
	v := r.conversation
	if r.options.From > 0 {
		return min(r.options.From, int32(len(v.Active)))
	} else if v.Target >= 0 {
		node := v.Target
		for left := r.options.Before; left > 0 && node > 0; {
			if node--; r.wants(v, node) {
				left--
			}
		}
		return node
	} else if r.options.Tail == nil {
		return 0
	} else if *r.options.Tail == 0 {
		return int32(len(v.Active))
	} else if prompts := v.Prompts(); *r.options.Tail < len(prompts) {
		return prompts[len(prompts)-*r.options.Tail]
	}
	return 0
}

// Events streams the chosen entries in the order of their storing.
func (r *Reader) Events() iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		start, earlier := r.start(), 0
		for node := range start {
			if r.wants(r.conversation, node) {
				earlier++
			}
		}
		if earlier == 0 || yield(Event{Earlier: earlier}, nil) {
			r.emit(func(node int32) bool { return node >= start }, yield)
		}
	}
}

// emit streams the nodes that are due, and reports whether the consumer wants more.
func (r *Reader) emit(due func(node int32) bool, yield func(Event, error) bool) bool {
	v := r.conversation
	var nodes []int32
	gaps, gap := map[int32]int{}, 0 // the abandoned entries before a node
	for node := range int32(len(v.Active)) {
		switch {
		case !due(node):
		case r.wants(v, node):
			if nodes = append(nodes, node); gap > 0 {
				gaps[node], gap = gap, 0
			}
		case !v.Active[node] && v.Tree.Nodes[node].Kinds&^(boilerplate|settings) != 0:
			gap++
		}
	}
	for stored, err := range v.Entries(nodes, harness.Full) {
		if err != nil {
			yield(Event{}, err)
			return false
		}
		if count := gaps[stored.Node]; count > 0 && !yield(Event{Abandoned: count}, nil) {
			return false
		}
		if entry := r.entry(&stored); r.keepUnseen(stored.ID, entry) && !yield(Event{Entry: entry}, nil) {
			return false
		}
	}
	return (gap == 0 || yield(Event{Abandoned: gap}, nil)) && yield(Event{CaughtUp: true}, nil)
}
