// Package carry works out what a new session inherits: where a conversation may
// be cut, its history in neutral form, what that costs in tokens, and a summary
// for what does not fit.
package carry

import (
	"errors"
	"fmt"
	"slices"

	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/transcript"
)

// Point is a place from which a conversation can go on.
type Point struct {
	harness.Cut
	// Entry is the id of the last thing said or run. At finds the same point from it.
	Entry string
	// Unfinished says that tool calls at the end were left out, since they have no result yet.
	Unfinished bool

	from  *transcript.Transcript
	nodes []int32
}

// At finds the point after an entry, or with "" the tip. It moves on to include
// the results of any open calls, or back before those calls if they have none.
func At(t *transcript.Transcript, entry string) (Point, error) {
	path, at, err := pathThrough(t, entry)
	if err != nil {
		return Point{}, err
	}
	kinds := func(node int32) session.Kinds { return t.Tree.Nodes[node].Kinds }
	prompts := func(node int32) bool { return kinds(node).Has(session.Prompt) }
	speaks := func(node int32) bool { return kinds(node)&conversation != 0 }
	// A prompt typed mid-turn can stand between a call and its result, so look a turn further each way.
	first, end := max(at, 0), at+1
	for seen := 0; first > 0 && seen < 2; first-- {
		if prompts(path[first-1]) {
			seen++
		}
	}
	for seen := 0; end < len(path) && seen < 2; end++ {
		if prompts(path[end]) {
			seen++
		}
	}
	around, err := t.Load(path[first:end], harness.Outline)
	if err != nil {
		return Point{}, err
	}
	count := first + settle(around, at-first) + 1
	p := Point{Unfinished: count <= at, from: t}
	for count < len(path) && kinds(path[count]) == 0 && !p.Unfinished { // bookkeeping belongs to what it follows
		count++
	}
	if !slices.ContainsFunc(path[count:], speaks) {
		count = len(path)
	}
	// Providers reject reasoning without the answer or call that it led to.
	for i := count - 1; count < len(path) && i >= 0 && (kinds(path[i]) == session.KindsOf(session.Thinking) || !speaks(path[i])); i-- {
		if speaks(path[i]) {
			count = i
		}
	}
	if p.nodes = path[:count]; !slices.ContainsFunc(p.nodes, func(node int32) bool { return kinds(node)&withModel != 0 }) {
		return Point{}, errors.New("the model had not been prompted by that point; name a later entry")
	}
	p.Nodes = make([]session.Node, count)
	for i, node := range p.nodes {
		if p.Nodes[i] = t.Tree.Nodes[node]; speaks(node) {
			p.Entry = p.Nodes[i].ID
		}
	}
	if next := slices.IndexFunc(path[count:], func(node int32) bool { return kinds(node) != 0 }); next >= 0 {
		p.Before = t.Tree.Nodes[path[count+next]].Cursor.At
	}
	p.Whole = slices.Equal(p.nodes, mainLine(t, t.Active))
	return p, nil
}

const (
	conversation session.Kinds = 1<<(session.Context+1) - 1                                 // said or run, as opposed to bookkeeping
	withModel    session.Kinds = 1<<session.Prompt | 1<<session.Reply | 1<<session.ToolCall // without one, a transcript is no session
)

// pathThrough returns the branch that holds an entry, to its end, and the entry's place in it.
func pathThrough(t *transcript.Transcript, entry string) (path []int32, at int, err error) {
	if entry == "" {
		path = mainLine(t, t.Active)
		return path, len(path) - 1, nil
	}
	node, err := t.Find(entry)
	if err != nil {
		return nil, 0, err
	}
	for node >= 0 && t.Tree.Nodes[node].Aside {
		node = t.Tree.Nodes[node].Parent
	}
	if node >= 0 && t.Active[node] {
		path = mainLine(t, t.Active)
	} else if node >= 0 {
		path = mainLine(t, t.Tree.Branch(latestBelow(t.Tree, node)))
	}
	if at = slices.Index(path, node); at < 0 {
		return nil, 0, fmt.Errorf("entry %s is no part of the conversation; skein log shows those that are", entry)
	}
	return path, at, nil
}

func mainLine(t *transcript.Transcript, marked []bool) []int32 {
	return slices.DeleteFunc(transcript.Nodes(marked), func(i int32) bool { return t.Tree.Nodes[i].Aside || t.Tree.Nodes[i].ID == "" })
}

func latestBelow(tree *session.Tree, node int32) int32 {
	below := map[int32]bool{node: true}
	for i := node + 1; int(i) < len(tree.Nodes); i++ {
		if below[tree.Nodes[i].Parent] && !tree.Nodes[i].Aside {
			below[i], node = true, i
		}
	}
	return node
}

// settle returns the first entry from at on after which no call is open, else the last such entry before it, else -1.
func settle(entries []transcript.Entry, at int) int {
	lastResult, lastSpeech := map[string]int{}, -1
	for i := range entries {
		for _, b := range entries[i].Blocks {
			if b.Kind == session.ToolResult && !b.Echo {
				lastResult[b.Call] = i
			} else if (b.Kind == session.Prompt || b.Kind == session.Reply) && !b.Echo {
				lastSpeech = i
			}
		}
	}
	settled, openUntil := -1, -1
	for i := range entries {
		for _, b := range entries[i].Blocks {
			if b.Echo || b.Kind != session.ToolCall && b.Kind != session.Shell {
				continue
			}
			// A call that the conversation went past without a result, such as a provider's own web search, has none to wait for.
			if result, answered := lastResult[b.Call]; answered && b.Call != "" {
				openUntil = max(openUntil, result)
			} else if b.Call == "" && i+1 < len(entries) && entries[i+1].Kinds() == session.KindsOf(session.ToolResult) {
				openUntil = max(openUntil, i+1)
			} else if b.Call != "" && lastSpeech <= i {
				openUntil = len(entries)
			}
		}
		if openUntil <= i {
			if settled = i; i >= at {
				break
			}
		}
	}
	return settled
}
