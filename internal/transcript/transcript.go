// Package transcript reads a conversation for people and for other harnesses. It
// resolves the branch from ids and locators first, and fetches text only as asked,
// so the first screen of a huge transcript costs no more than that of a small one.
package transcript

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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

// LatestBy returns the id of the last thing that was said or run by a time, or "".
func (t *Transcript) LatestBy(at time.Time) (id string, err error) {
	_, err = t.source.Read(harness.Request{}, func(r *session.Record) bool {
		said := slices.ContainsFunc(r.Blocks, func(b session.Block) bool { return b.Kind.IsConversation() })
		if node, known := t.Tree.Index(r.ID); known && said && !r.Time.IsZero() && !r.Time.After(at) {
			id = t.Tree.Nodes[node].ID
		}
		return true
	})
	return id, err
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
