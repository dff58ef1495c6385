package carry

import (
	"cmp"
	"slices"

	"skein/internal/session"
	"skein/internal/transcript"
)

// Amount is a number of tokens, and whether it is a guess.
type Amount struct {
	Tokens    int64 `json:"tokens"`
	Estimated bool  `json:"estimated"`
}

// Part is all the text of one sort in a model's context.
type Part struct {
	Name string `json:"name"`
	Amount
}

// Item is one block of a model's context.
type Item struct {
	Node int32
	session.Block
	Amount
}

// Measure is what a model is sent to continue a conversation.
type Measure struct {
	Used    Amount
	Parts   []Part
	Largest []Item
}

var partNames = [...]string{"system prompt", "tool definitions", "summary", "prompts", "replies", "tool calls", "tool output", "added by the CLI"}

func partOf(b session.Block) int {
	switch b.Kind {
	case session.System:
		return min(len(b.Tool), 1)
	case session.Compaction, session.Context:
		return 2
	case session.Prompt, session.Message, session.Shell:
		return 3
	case session.Reply, session.Thinking:
		return 4
	case session.ToolCall:
		return 5
	case session.ToolResult:
		return 6
	case session.Injected:
		return 7
	}
	return -1
}

// Scale measures a branch from its last summary on. The total is the last request's
// recorded count, where there is one; no store records the size of the parts.
type Scale struct {
	Largest int // how many items to name

	standing        [3]Item // each is sent once, however often it is recorded: system prompt, tools, gathered context
	sums            [len(partNames)]int64
	items           []Item
	recorded, since int64
	tools           map[string]string // of the calls that have no result yet
}

func (s *Scale) add(entries []transcript.Entry) {
	if s.tools == nil {
		s.tools = map[string]string{}
	}
	for i := range entries {
		e := &entries[i]
		for _, b := range e.Blocks {
			switch {
			case b.Echo:
			case b.Kind == session.ToolCall:
				s.tools[b.Call] = b.Tool
			case b.Kind == session.ToolResult:
				b.Tool = cmp.Or(b.Tool, s.tools[b.Call])
				delete(s.tools, b.Call)
			}
			item := Item{e.Node, b, Amount{max(Estimate(b.Text), Estimate(b.Input)), true}}
			switch {
			case b.Echo, partOf(b) < 0, item.Tokens == 0:
			case b.Kind == session.System:
				s.standing[partOf(b)] = item
			case b.Kind == session.Context && b.Tool != "":
				s.standing[2] = item
			case b.Kind == session.Compaction:
				s.items, s.sums, s.recorded = nil, [len(partNames)]int64{}, 0
				s.count(item)
			default:
				// A request's count covers its own response, and not the results of that response's calls.
				if s.count(item); e.Usage.Total() == 0 || b.Kind == session.ToolResult {
					s.since += item.Tokens
				}
			}
		}
		if total := e.Usage.Total(); total > 0 && !e.Kinds().Has(session.Compaction) {
			s.recorded, s.since = total, Estimate(e.Text(session.ToolResult))
		}
	}
}

// count adds an item to its part, and keeps it while it is among the largest.
func (s *Scale) count(item Item) {
	s.sums[partOf(item.Block)] += item.Tokens
	rank := len(s.items)
	for rank > 0 && s.items[rank-1].Tokens < item.Tokens {
		rank--
	}
	if rank < s.Largest {
		s.items = slices.Insert(s.items[:min(len(s.items), s.Largest-1)], rank, item)
	}
}

// Measure returns what has been weighed.
func (s Scale) Measure() (m Measure) {
	s.items = slices.Clone(s.items)
	for _, item := range s.standing {
		if item.Tokens > 0 {
			s.count(item)
		}
	}
	for i, sum := range s.sums {
		if m.Used.Tokens += sum; sum > 0 {
			m.Parts = append(m.Parts, Part{partNames[i], Amount{sum, true}})
		}
	}
	if m.Used.Estimated = true; s.recorded > 0 {
		if rest := s.recorded + s.since - m.Used.Tokens; rest > 0 { // mostly a system prompt and tools that the store leaves out
			m.Parts = append(m.Parts, Part{"not in transcript", Amount{rest, true}})
		}
		m.Used = Amount{s.recorded + s.since, s.since > 0}
	}
	m.Largest = s.items
	return m
}
