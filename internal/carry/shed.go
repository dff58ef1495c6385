package carry

import (
	"slices"

	"skein/internal/session"
)

// summarised lets a CLI's own summary stand for all but the exchanges just before it.
func (r *reader) summarised(summary string) {
	first, oldest := len(r.Exchanges), 0
	if r.earlier.partly {
		oldest = 1
	}
	for room := int64(beforeSummary); first > oldest && r.Exchanges[first-1].tokens() <= room; first-- {
		room -= r.Exchanges[first-1].tokens()
	}
	r.Lost.Summed += r.earlier.exchanges + first
	r.drop(first, 0)
	r.Summary, r.earlier, r.current, r.summaries = summary, earlier{}, -1, r.summaries+1
}

// shed lets the oldest messages go for as long as so many tokens remain. The opening message
// of an exchange stays with the rest of it, since the two may be all that a budget has room for.
func (r *reader) shed(hold int64) {
	spare := (&History{Exchanges: r.Exchanges}).Tokens() - hold
	whole := 0
	for ; whole < len(r.Exchanges)-1 && r.Exchanges[whole].tokens() <= spare; whole++ {
		spare -= r.Exchanges[whole].tokens()
		r.letGo(r.Exchanges[whole], 0)
		r.earlier.exchanges, r.earlier.partly = r.earlier.exchanges+1, false
	}
	steps := 0
	if spare > hold { // one exchange is far over the limit by itself
		for long := r.Exchanges[whole]; steps+2 < len(long) && long[steps+1:steps+2].tokens() <= spare; steps++ {
			spare -= long[steps+1 : steps+2].tokens()
		}
	}
	if steps > 0 {
		r.letGo(r.Exchanges[whole][:steps+1], 1)
		r.earlier.partly = true
	}
	r.drop(whole, steps)
}

// letGo accounts for the start of the first exchange that is held, of which so many messages stay.
func (r *reader) letGo(messages Exchange, staying int) {
	r.earlier.tokens += messages[staying:].tokens()
	for _, said := range r.earlier.unseen(messages) {
		if r.earlier.digest.add(said); r.overflow != nil {
			r.overflow(said)
		}
	}
}

// unseen returns the messages of the first exchange held that are not among the earlier ones.
func (e *earlier) unseen(first Exchange) []session.Said {
	if e.partly {
		return first[1:]
	}
	return first
}

// drop removes the first exchanges, and then so many messages after the opening of the next.
func (r *reader) drop(exchanges, steps int) {
	r.Exchanges, r.typed = slices.Delete(r.Exchanges, 0, exchanges), slices.Delete(r.typed, 0, exchanges)
	r.current, r.unechoed = max(r.current-exchanges, -1), max(r.unechoed-exchanges, 0)
	if steps > 0 {
		r.Exchanges[0] = slices.Delete(r.Exchanges[0], 1, 1+steps)
	}
	for call, at := range r.open {
		gone := at.exchange < exchanges
		if at.exchange -= exchanges; at.exchange == 0 && at.said > 0 {
			at.said -= steps
			gone = at.said < 1
		}
		if r.open[call] = at; gone {
			delete(r.open, call)
		}
	}
}
