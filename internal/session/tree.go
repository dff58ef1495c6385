package session

import (
	"slices"
	"strings"
	"unsafe"

	"skein/internal/wire"
)

// Node is an entry's place in the tree, without its text.
type Node struct {
	ID      string
	Parent  int32 // an earlier index, or -1
	Cursor  Cursor
	Revised Locator // where the latest Revise of it is stored
	Kinds   Kinds
	Aside   bool
	sibling bool // continues its parent's model response
	removed bool
}

// Tree is the shape of a conversation with every branch that it ever had.
// The zero value is an empty tree.
type Tree struct {
	Nodes       []Node
	tip         int32 // one more than the leaf's index, so that zero is "none"
	lastRequest uint64
	byID        lookup
	ids         []byte // holds the latest nodes' ids, which would else be most of a fold's allocations
}

// emptied returns an empty tree that takes over this one's memory.
func (t *Tree) emptied() Tree {
	return Tree{Nodes: t.Nodes[:0], byID: t.byID.emptied(), ids: t.ids[:0]}
}

func (t *Tree) keepID(id string) string {
	if len(t.ids)+len(id) > cap(t.ids) {
		t.ids = make([]byte, 0, min(2*cap(t.ids), 64<<10)+4*len(id))
	}
	t.ids = append(t.ids, id...)
	return unsafe.String(&t.ids[len(t.ids)-len(id)], len(id))
}

func (t *Tree) leaf() int32     { return t.tip - 1 }
func (t *Tree) setLeaf(i int32) { t.tip = i + 1 }

// Index finds an entry by its whole id.
func (t *Tree) Index(id string) (int32, bool) {
	// Nearly every record names the one before it.
	if last := len(t.Nodes) - 1; last >= 0 && t.Nodes[last].ID == id {
		return int32(last), true
	}
	t.byID.cover(len(t.Nodes), func(i int) uint64 {
		if t.Nodes[i].ID == "" { // it was moved
			return 0
		}
		return hash(t.Nodes[i].ID)
	})
	return t.byID.find(hash(id), func(i int32) bool { return id != "" && t.Nodes[i].ID == id })
}

// Apply changes the tree as the record says, and reports whether it gained an entry.
func (t *Tree) Apply(r *Record) bool {
	if !r.Op.AddsEntry() {
		t.edit(r)
		return false
	}
	if r.ID == "" {
		return false
	}
	if i, known := t.Index(r.ID); known {
		if r.Op == Restate {
			t.setLeaf(i)
		} else {
			t.Nodes[i].Cursor, t.Nodes[i].Kinds = r.Cursor, r.Kinds()
		}
		return false
	}
	node := Node{ID: t.keepID(r.ID), Parent: t.leaf(), Cursor: r.Cursor, Kinds: r.Kinds(), Aside: r.Op == Aside}
	if r.Op == Attach {
		// A parent that was lost to a broken line must not cut off the history.
		if i, known := t.Index(r.Parent); known {
			node.Parent = i
		} else if r.Parent == "" {
			node.Parent = -1
		}
	}
	if r.Request != "" {
		request := hash(r.Request)
		node.sibling, t.lastRequest = request == t.lastRequest, request
	}
	t.add(node)
	return true
}

func (t *Tree) add(node Node) {
	i := int32(len(t.Nodes))
	t.Nodes = append(t.Nodes, node)
	if !node.Aside {
		t.setLeaf(i)
	}
}

func (t *Tree) edit(r *Record) {
	i, known := t.Index(r.ID)
	switch {
	case r.Op == CutAt:
		last := len(t.Nodes) - 1
		for last >= 0 && (t.Nodes[last].Cursor.At >= r.Position || t.Nodes[last].Aside) {
			last--
		}
		t.setLeaf(int32(last))
	case r.Op == UndoPrompts:
		for left := r.Count; left > 0 && t.leaf() >= 0; t.setLeaf(t.Nodes[t.leaf()].Parent) {
			if t.Nodes[t.leaf()].Kinds.Has(Prompt) {
				left--
			}
		}
	case r.Op == RevisePrompt:
		if last := t.lastPrompt(); last >= 0 {
			t.Nodes[last].Revised = r.Cursor.At
		}
	case r.Op == CutBefore && !known:
		t.setLeaf(-1)
	case !known:
	case r.Op == CutBefore, r.Op == Withdraw:
		t.setLeaf(t.Nodes[i].Parent)
	case r.Op == CutAfter, r.Op == Switch && !t.descends(t.leaf(), i):
		t.setLeaf(i)
	case r.Op == Revise:
		t.Nodes[i].Revised = r.Cursor.At
	case r.Op == Remove:
		t.Nodes[i].removed = true
	case r.Op == MoveToEnd && i != t.leaf():
		moved := t.Nodes[i]
		moved.Parent = t.leaf()
		t.Nodes[i] = Node{Parent: t.Nodes[i].Parent, Cursor: moved.Cursor}
		t.add(moved)
	}
}

// lastPrompt returns the branch's latest prompt, or -1.
func (t *Tree) lastPrompt() int32 {
	i := t.leaf()
	for i >= 0 && !t.Nodes[i].Kinds.Has(Prompt) {
		i = t.Nodes[i].Parent
	}
	return i
}

func (t *Tree) descends(node, ancestor int32) bool {
	for node > ancestor {
		node = t.Nodes[node].Parent
	}
	return node == ancestor
}

// Active marks the nodes of the conversation as it stands.
func (t *Tree) Active() []bool { return t.Branch(t.leaf()) }

// Branch marks the nodes of the conversation that ends at leaf.
func (t *Tree) Branch(leaf int32) []bool {
	on := make([]bool, len(t.Nodes))
	for i := leaf; i >= 0; i = t.Nodes[i].Parent {
		on[i] = true
	}
	// Parallel tool calls hang off the chain: each result is a child of its own call.
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if !on[i] && (n.Aside || n.sibling || n.Kinds.Has(ToolResult) && !n.Kinds.Has(ToolCall)) {
			on[i] = n.Parent >= 0 && on[n.Parent] || n.Parent < 0 && n.Aside
		}
	}
	for i := range t.Nodes {
		on[i] = on[i] && !t.Nodes[i].removed
	}
	return on
}

// Find returns the entries that an id, or failing that a prefix of one, names.
func (t *Tree) Find(prefix string) []int32 {
	if i, ok := t.Index(prefix); ok && prefix != "" {
		return []int32{i}
	}
	var found []int32
	for i := range t.Nodes {
		if t.Nodes[i].ID != "" && strings.HasPrefix(t.Nodes[i].ID, prefix) {
			found = append(found, int32(i))
		}
	}
	return slices.Clip(found)
}

func (t *Tree) code(c *wire.Codec) {
	wire.Slice(c, &t.Nodes, func(n *Node, c *wire.Codec) {
		c.String(&n.ID)
		wire.Int(c, &n.Parent)
		n.Cursor.Code(c)
		wire.Int(c, &n.Revised)
		wire.Int(c, &n.Kinds)
		c.Bool(&n.Aside)
		c.Bool(&n.sibling)
		c.Bool(&n.removed)
	})
	wire.Int(c, &t.tip)
	c.Hash(&t.lastRequest)
}
