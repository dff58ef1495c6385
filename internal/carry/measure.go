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

// Weigh measures a branch from its last summary on. The total is the last request's
// recorded count, where there is one; no store records the size of the parts.
func Weigh(entries []transcript.Entry, largest int) (m Measure) {
	var standing [3]Item // each is sent once, however often it is recorded: system prompt, tools, gathered context
	var items []Item
	var recorded, since int64
	tools := map[string]string{}
	for i := range entries {
		e := &entries[i]
		for _, b := range e.Blocks {
			switch b.Kind {
			case session.ToolCall:
				tools[b.Call] = b.Tool
			case session.ToolResult:
				b.Tool = cmp.Or(b.Tool, tools[b.Call])
			}
			item := Item{e.Node, b, Amount{max(Estimate(b.Text), Estimate(b.Input)), true}}
			switch {
			case b.Echo, partOf(b) < 0, item.Tokens == 0:
			case b.Kind == session.System:
				standing[partOf(b)] = item
			case b.Kind == session.Context && b.Tool != "":
				standing[2] = item
			case b.Kind == session.Compaction:
				items, recorded = []Item{item}, 0
			default:
				// A request's count covers its own response, and not the results of that response's calls.
				if items = append(items, item); e.Usage.Total() == 0 || b.Kind == session.ToolResult {
					since += item.Tokens
				}
			}
		}
		if total := e.Usage.Total(); total > 0 && !e.Kinds().Has(session.Compaction) {
			recorded, since = total, Estimate(e.Text(session.ToolResult))
		}
	}
	items = slices.DeleteFunc(append(standing[:], items...), func(item Item) bool { return item.Tokens == 0 })
	var sums [len(partNames)]int64
	for _, item := range items {
		sums[partOf(item.Block)] += item.Tokens
		m.Used.Tokens += item.Tokens
	}
	for i, sum := range sums {
		if sum > 0 {
			m.Parts = append(m.Parts, Part{partNames[i], Amount{sum, true}})
		}
	}
	if m.Used.Estimated = true; recorded > 0 {
		if rest := recorded + since - m.Used.Tokens; rest > 0 { // mostly a system prompt and tools that the store leaves out
			m.Parts = append(m.Parts, Part{"not in transcript", Amount{rest, true}})
		}
		m.Used = Amount{recorded + since, since > 0}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(b.Tokens, a.Tokens) })
	m.Largest = items[:min(largest, len(items))]
	return m
}
