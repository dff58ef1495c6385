// Package transcript reads a conversation for people and for other harnesses. It
// resolves the branch from ids and locators first, and fetches text only as asked,
// so the first screen of a huge transcript costs no more than that of a small one.
package transcript

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/session"
)

// Transcript is the shape of one source, from which entries can be fetched. Their
// text is as stored: mask it before it is shown.
type Transcript struct {
	Tree   *session.Tree
	Active []bool // for each node, whether it is in the conversation as it stands
	source *catalog.Transcript
}

// Entry is an entry and its place.
type Entry struct {
	session.Entry
	Node      int32
	Abandoned bool
}

// Open reads the shape of a transcript.
func Open(ctx context.Context, c *catalog.Catalog, source *catalog.Transcript) (*Transcript, error) {
	fold, err := c.Fold(ctx, source)
	if err != nil {
		return nil, err
	}
	return &Transcript{Tree: &fold.Tree, Active: fold.Tree.Active(), source: source}, nil
}

// Nodes lists the marked nodes in order. Pass Active, or a Tree.Branch.
func Nodes(marked []bool) []int32 {
	var nodes []int32
	for i, on := range marked {
		if on {
			nodes = append(nodes, int32(i))
		}
	}
	return nodes
}

// Find returns the node that an entry id, or a unique prefix of one, names.
func (t *Transcript) Find(entry string) (int32, error) {
	found := t.Tree.Find(entry)
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("the session has no entry %q; skein log shows their ids", entry)
	case 1:
		return found[0], nil
	}
	var ids []string
	for _, node := range found[:min(len(found), 4)] {
		ids = append(ids, t.Tree.Nodes[node].ID)
	}
	return 0, fmt.Errorf("%q matches %d entries, such as %s", entry, len(found), strings.Join(ids, ", "))
}

// Entries fetches nodes in the order given, a growing batch at a time.
func (t *Transcript) Entries(nodes []int32, detail harness.Detail) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for size, rest := 32, nodes; len(rest) > 0; size = min(size*2, 1024) {
			batch := rest[:min(size, len(rest))]
			rest = rest[len(batch):]
			entries, err := t.fetch(batch, detail)
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// Load fetches nodes all at once.
func (t *Transcript) Load(nodes []int32, detail harness.Detail) ([]Entry, error) {
	return t.fetch(nodes, detail)
}

func (t *Transcript) fetch(nodes []int32, detail harness.Detail) ([]Entry, error) {
	if len(nodes) == 0 {
		return nil, nil
	}
	entries := make([]Entry, len(nodes))
	wanted := make(map[string]*Entry, len(nodes))
	request := harness.Request{Detail: detail, From: t.Tree.Nodes[nodes[0]].Cursor}
	for i, index := range nodes {
		node := &t.Tree.Nodes[index]
		entries[i] = Entry{Entry: session.Entry{ID: node.ID}, Node: index, Abandoned: !t.Active[index]}
		wanted[node.ID] = &entries[i]
		if node.Cursor.At < request.From.At {
			request.From = node.Cursor
		}
		request.Before = max(request.Before, node.Cursor.At+1, node.Revised+1)
	}
	_, err := t.source.Read(request, func(r *session.Record) bool {
		entry := wanted[r.ID]
		switch {
		case entry == nil || r.ID == "":
		case r.Op.AddsEntry() && r.Cursor.At == t.Tree.Nodes[entry.Node].Cursor.At:
			entry.Entry = r.Clone()
		case r.Op == session.Revise && r.Cursor.At == t.Tree.Nodes[entry.Node].Revised:
			revise(&entry.Entry, strings.Clone(r.Blocks[0].Text))
		}
		return true
	})
	return entries, err
}

func revise(entry *session.Entry, text string) {
	if i := slices.IndexFunc(entry.Blocks, func(b session.Block) bool { return b.Kind == session.Prompt || b.Kind == session.Reply }); i >= 0 {
		entry.Blocks[i].Text = text
	}
}

// PromptAt returns the prompt that is stored at a cursor, without reading the tree.
func PromptAt(source *catalog.Transcript, at session.Cursor) (entry session.Entry, err error) {
	_, err = source.Read(harness.Request{From: at, Before: at.At + 1}, func(r *session.Record) bool {
		if r.Kinds().Has(session.Prompt) {
			entry = r.Clone()
		}
		return entry.ID == ""
	})
	return entry, err
}
