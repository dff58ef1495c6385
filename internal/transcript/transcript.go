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
	"skein/internal/redact"
	"skein/internal/session"
)

// Responses are the kinds of block that a model writes.
const Responses session.Kinds = 1<<session.Reply | 1<<session.Thinking | 1<<session.ToolCall

// Transcript is the shape of one source, from which entries can be fetched. Their
// text is as stored: mask it before it is shown. It is not safe for concurrent use.
type Transcript struct {
	Tree   *session.Tree
	Active []bool // for each node, whether it is in the conversation as it stands
	source *catalog.Transcript
	names  *names
	turns  []Turn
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

// Head reads only the first entries of a transcript, and sums them up. What it
// takes for the conversation may be rewound further on.
func Head(source *catalog.Transcript, entries int) (*Transcript, session.Summary, error) {
	fold := session.Fold{Mask: redact.Mask}
	_, err := source.Read(harness.Request{}, func(r *session.Record) bool {
		fold.Add(r)
		return len(fold.Tree.Nodes) < entries
	})
	summary, _ := fold.Result()
	return &Transcript{Tree: &fold.Tree, Active: fold.Tree.Active(), source: source}, summary, err
}

// Source returns what the transcript was read from.
func (t *Transcript) Source() *catalog.Transcript { return t.source }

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
		// A compressed source is unpacked from its start for each batch, so there must be few.
		largest, model := max(1024, len(nodes)/64), ""
		for size, rest := 32, nodes; len(rest) > 0; size = min(size*2, largest) {
			batch := rest[:min(size, len(rest))]
			rest = rest[len(batch):]
			entries, err := t.fetch(batch, detail, &model)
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

// Load fetches nodes all at once. Unlike the other methods, it may run beside itself.
func (t *Transcript) Load(nodes []int32, detail harness.Detail) ([]Entry, error) {
	return t.fetch(nodes, detail, new(string))
}

// fetch follows the session's model in model, for the stores that name it apart from its responses.
func (t *Transcript) fetch(nodes []int32, detail harness.Detail, model *string) ([]Entry, error) {
	if len(nodes) == 0 {
		return nil, nil
	}
	entries := make([]Entry, len(nodes))
	wanted := make(map[string]*Entry, len(nodes))
	request := harness.Request{Detail: detail, From: t.Tree.Nodes[t.lead(nodes[0])].Cursor}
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
		if r.Facts.Model != "" && r.Facts.Model != *model {
			*model = strings.Clone(r.Facts.Model)
		}
		entry := wanted[r.ID]
		switch {
		case entry == nil || r.ID == "":
		case r.Op.AddsEntry() && r.Cursor.At == t.Tree.Nodes[entry.Node].Cursor.At:
			if entry.Entry = r.Clone(); r.Model == "" && r.Agent == "" && r.Kinds()&Responses != 0 {
				entry.Model = *model
			}
		case r.Op == session.Revise && r.Cursor.At == t.Tree.Nodes[entry.Node].Revised:
			revise(&entry.Entry, strings.Clone(r.Blocks[0].Text))
		}
		return true
	})
	lost := func(e Entry) bool { return len(e.Blocks) == 0 && t.Tree.Nodes[e.Node].Kinds != 0 }
	if err == nil && slices.ContainsFunc(entries, lost) {
		err = fmt.Errorf("%w while skein read it; try again", harness.ErrRewritten)
	}
	return entries, err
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
