package carry

import (
	"cmp"
	"slices"

	"skein/internal/session"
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
	Node  int32
	Block int // which of its entry's
	Kind  session.Kind
	Tool  string
	Amount
}

// Measure is what a model is sent to continue a conversation.
type Measure struct {
	Used    Amount
	Parts   []Part
	Largest []Item
}

var partNames = [...]string{"system prompt", "tool definitions", "summary", "prompts", "replies", "tool calls", "tool output", "added by the CLI"}

func (i Item) part() int {
	switch i.Kind {
	case session.System:
		return min(len(i.Tool), 1)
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

func (s *Scale) add(steps []step) {
	if s.tools == nil {
		s.tools = map[string]string{}
	}
	for _, step := range steps {
		results, summary := int64(0), false
		for i, p := range step.pieces {
			if p.echo {
				continue
			}
			item := Item{step.node, i, p.kind, p.tool, Amount{p.tokens, true}}
			switch summary = summary || p.kind == session.Compaction; p.kind {
			case session.ToolCall:
				s.tools[p.call] = p.tool
			case session.ToolResult:
				item.Tool, results = cmp.Or(p.tool, s.tools[p.call]), results+p.tokens
				delete(s.tools, p.call)
			}
			s.weigh(item)
		}
		// A request's count covers its own response, and not the results of that response's calls.
		if step.usage > 0 && !summary {
			s.recorded, s.since = step.usage, results
		}
	}
}

func (s *Scale) weigh(item Item) {
	switch {
	case item.part() < 0, item.Tokens == 0:
	case item.Kind == session.System, item.Kind == session.Context && item.Tool != "":
		s.standing[item.part()] = item
	case item.Kind == session.Compaction:
		s.items, s.sums, s.recorded = nil, [len(partNames)]int64{}, 0
		s.count(item)
	default:
		s.count(item)
		s.since += item.Tokens
	}
}

// count adds an item to its part, and keeps it while it is among the largest.
func (s *Scale) count(item Item) {
	s.sums[item.part()] += item.Tokens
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
