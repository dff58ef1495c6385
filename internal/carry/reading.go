package carry

import (
	"cmp"
	"context"
	"slices"

	"skein/internal/harness"
	"skein/internal/parallel"
	"skein/internal/session"
)

// Reading says what becomes of a history's text as it is read.
type Reading struct {
	Mask  bool // secrets are removed, as escape sequences always are
	Whole int  // the number of latest exchanges that are held word for word
	// Budget is how many tokens before those may be wanted as they are. What comes earlier can only be summarised.
	Budget int64
	Scale  *Scale // if set, it weighs every entry
}

// leastHeld is how many tokens are held whatever the budget: enough for the turns that stay
// with a CLI's own summary, and for a late result to find its call.
const leastHeld = 5 * beforeSummary

// History reads the conversation up to the point, and holds little more of it than how asks for.
// Boilerplate and diagnostics stay behind.
func (p Point) History(ctx context.Context, how Reading) (*History, error) {
	r := newReader()
	if err := p.read(ctx, how, r); err != nil {
		return nil, err
	}
	how.Scale = nil
	r.earlier.replay = func(ctx context.Context, visit func(session.Said)) error {
		again := newReader()
		again.overflow = func(said session.Said) {
			if again.summaries == r.summaries { // else a later summary stands for it
				visit(said)
			}
		}
		return p.read(ctx, how, again)
	}
	return r.History, nil
}

// read fetches a batch at a time, and each batch on several cores.
func (p Point) read(ctx context.Context, how Reading, r *reader) error {
	firstWhole, done := p.lastPrompts(how.Whole), 0
	// A compressed source is unpacked from its start for each batch, so there must be few.
	for batch := range slices.Chunk(p.nodes, max(4096, len(p.nodes)/128)) {
		if done > 0 && p.nodes[done-1] < firstWhole {
			r.shed(max(how.Budget, leastHeld))
		}
		stretches := parallel.Split(batch, 500)
		steps, errs := make([][]step, len(stretches)), make([]error, len(stretches))
		parallel.Each(stretches, func(i int, nodes []int32) {
			steps[i] = make([]step, len(nodes))
			errs[i] = p.from.Visit(nodes, harness.Full, func(j int, entry *session.Entry) {
				steps[i][j] = how.take(nodes[j], entry, nodes[j] >= firstWhole)
			})
		})
		if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
			return err
		}
		for _, stretch := range steps {
			if r.read(stretch); how.Scale != nil {
				how.Scale.add(stretch)
			}
		}
		done += len(batch)
	}
	if how.Whole > 0 {
		r.Lost.Shortened = 0 // a summary is about to replace them
	}
	return nil
}

// lastPrompts returns the node from which on the branch holds so many prompts, or all that it has.
func (p Point) lastPrompts(count int) int32 {
	from := p.nodes[len(p.nodes)-1] + 1
	for i := len(p.nodes) - 1; i >= 0 && count > 0; i-- {
		if from = p.nodes[i]; p.Nodes[i].Kinds.Has(session.Prompt) {
			count--
		}
	}
	return from
}
