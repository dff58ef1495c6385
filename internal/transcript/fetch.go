package transcript

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"skein/internal/harness"
	"skein/internal/session"
)

// Entries fetches nodes in the order given, a growing batch at a time. No source is open while the caller has an entry.
func (t *Transcript) Entries(nodes []int32, detail harness.Detail) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		model, fetched := "", 0
		for size, rest := 32, nodes; len(rest) > 0; size = min(size*2, max(1024, len(nodes)/64)) {
			// A compressed source is unpacked from its start for each batch, so there must be few.
			room := max(8<<20, fetched/64)
			entries, bytes, err := t.fetch(rest[:min(size, len(rest))], detail, &model, room)
			if err != nil {
				yield(Entry{}, err)
				return
			}
			rest, fetched = rest[len(entries):], fetched+bytes
			for i, entry := range entries {
				if entries[i] = (Entry{}); !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// Load fetches nodes all at once. Unlike the other methods, it and Visit may run beside themselves.
func (t *Transcript) Load(nodes []int32, detail harness.Detail) ([]Entry, error) {
	entries, _, err := t.fetch(nodes, detail, new(string), 0)
	return entries, err
}

// Visit passes on each node's entry, with its place in nodes, in the order of their storing.
// The entry's text lasts only for the call, so a reader that needs little of it copies little.
func (t *Transcript) Visit(nodes []int32, detail harness.Detail, visit func(i int, entry *session.Entry)) error {
	return t.visit(nodes, detail, new(string), func(i int, entry *session.Entry) bool { visit(i, entry); return true })
}

// fetch returns the nodes' entries and the size of their text. If room is set, it returns only the first ones that fill it.
func (t *Transcript) fetch(nodes []int32, detail harness.Detail, model *string, room int) (entries []Entry, bytes int, err error) {
	entries = make([]Entry, len(nodes))
	for i, node := range nodes {
		entries[i] = Entry{Entry: session.Entry{ID: t.Tree.Nodes[node].ID}, Node: node, Abandoned: !t.Active[node]}
	}
	arrived, whole := make([]bool, len(nodes)), 0 // the first whole entries have all arrived
	err = t.visit(nodes, detail, model, func(i int, entry *session.Entry) bool {
		entries[i].Entry, arrived[i] = entry.Clone(), true
		for j := range entry.Blocks {
			bytes += len(entry.Blocks[j].Text) + len(entry.Blocks[j].Input)
		}
		for whole < len(nodes) && arrived[whole] {
			whole++
		}
		full := room > 0 && bytes >= room && whole > i
		if full {
			entries = entries[:whole]
		}
		return !full
	})
	return entries, bytes, err
}

// visit follows the session's model in model, for the stores that name it apart from its responses.
func (t *Transcript) visit(nodes []int32, detail harness.Detail, model *string, visit func(int, *session.Entry) bool) error {
	if len(nodes) == 0 {
		return nil
	}
	wanted, unrevised := make(map[string]int, len(nodes)), map[int]session.Entry{}
	request := harness.Request{Detail: detail, From: t.Tree.Nodes[t.lead(nodes[0])].Cursor}
	for i, index := range nodes {
		node := &t.Tree.Nodes[index]
		if wanted[node.ID] = i; node.Cursor.At < request.From.At {
			request.From = node.Cursor
		}
		request.Before = max(request.Before, node.Cursor.At+1, node.Revised+1)
	}
	more, seen := true, make([]bool, len(nodes))
	_, err := t.source.Read(request, func(r *session.Record) bool {
		if r.Facts.Model != "" && r.Facts.Model != *model {
			*model = strings.Clone(r.Facts.Model)
		}
		id := r.ID
		if r.Op == session.RevisePrompt { // it names no entry
			for i, entry := range unrevised {
				if t.Tree.Nodes[nodes[i]].Revised == r.Cursor.At {
					id = entry.ID
				}
			}
		}
		i, ok := wanted[id]
		switch node := &t.Tree.Nodes[nodes[i]]; {
		case !ok || id == "":
		case r.Op.AddsEntry() && r.Cursor.At == node.Cursor.At:
			entry := r.Entry
			if r.Model == "" && r.Agent == "" && node.Kinds&Responses != 0 {
				entry.Model = *model
			}
			if node.Revised > node.Cursor.At {
				unrevised[i] = entry.Clone()
			} else {
				seen[i], more = true, visit(i, &entry)
			}
		case (r.Op == session.Revise || r.Op == session.RevisePrompt) && r.Cursor.At == node.Revised:
			if entry, ok := unrevised[i]; ok {
				delete(unrevised, i)
				revise(&entry, r.Blocks[0].Text)
				seen[i], more = true, visit(i, &entry)
			}
		}
		return more
	})
	for i := 0; i < len(nodes) && err == nil && more; i++ {
		if !seen[i] && t.Tree.Nodes[nodes[i]].Kinds != 0 {
			err = fmt.Errorf("%w while skein read it; try again", harness.ErrRewritten)
		}
	}
	return err
}

// lead returns where to start reading so as to pass the settings that were recorded ahead of a node.
func (t *Transcript) lead(node int32) int32 {
	for first := max(0, node-16); node > first; {
		if node--; t.Tree.Nodes[node].Kinds&Responses != 0 {
			break
		}
	}
	return node
}

func revise(entry *session.Entry, text string) {
	if i := slices.IndexFunc(entry.Blocks, func(b session.Block) bool { return b.Kind == session.Prompt || b.Kind == session.Reply }); i >= 0 {
		entry.Blocks[i].Text = text
	}
}
