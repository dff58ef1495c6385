package transcript

import "skein/internal/session"

// Turn is a prompt and all that follows it up to the next.
type Turn struct {
	Number int32 // along its own branch, from 1; zero before the first prompt
	Prompt int32 // the node that opens it, or -1
}

// TurnOf returns the turn that a node belongs to.
func (t *Transcript) TurnOf(node int32) Turn {
	if t.turns == nil {
		t.turns = make([]Turn, len(t.Tree.Nodes))
		for i := range t.Tree.Nodes {
			n, turn := &t.Tree.Nodes[i], Turn{Prompt: -1}
			if n.Parent >= 0 {
				turn = t.turns[n.Parent]
			}
			if n.Kinds.Has(session.Prompt) && !n.Aside {
				turn = Turn{turn.Number + 1, int32(i)}
			}
			t.turns[i] = turn
		}
	}
	return t.turns[node]
}

// Prompts lists the nodes that open the turns of the conversation as it stands.
func (t *Transcript) Prompts() (nodes []int32) {
	for i, active := range t.Active {
		if active && t.TurnOf(int32(i)).Prompt == int32(i) {
			nodes = append(nodes, int32(i))
		}
	}
	return nodes
}

// Same returns the node that is the same entry as a node of another reading of the transcript.
func (t *Transcript) Same(other *Transcript, node int32) (int32, bool) {
	id := other.Tree.Nodes[node].ID
	if int(node) < len(t.Tree.Nodes) && t.Tree.Nodes[node].ID == id {
		return node, true
	}
	return t.Tree.Index(id)
}
