package carry

import "skein/internal/transcript"

// Reading says what becomes of a history's text as it is read.
type Reading struct {
	Mask  bool   // secrets are removed, as escape sequences always are
	Whole int    // the number of latest exchanges whose long tool calls are not shortened
	Scale *Scale // if set, it weighs every entry
}

// History reads the conversation up to the point. Boilerplate and diagnostics stay behind.
// Long output is cut as it comes, so a huge transcript is never held whole.
func (p Point) History(how Reading) (*History, error) {
	r, tidied := newReader(), 0
	err := p.each(func(entries []transcript.Entry) {
		if how.Scale != nil {
			how.Scale.add(entries)
		}
		// The exchanges before this batch, unless one of them may stay whole.
		if older := len(r.Exchanges) - how.Whole - 1; older > tidied {
			part := History{Exchanges: r.Exchanges[tidied:older], Lost: r.Lost}
			how.tidy(&part, len(part.Exchanges))
			r.Lost, tidied = part.Lost, older
		}
		r.read(entries)
	})
	h := r.finish()
	how.tidy(h, max(len(h.Exchanges)-how.Whole, 0)) // all again, since a late result can join an early exchange
	return h, err
}

// tidy cleans a history, and shortens its first exchanges.
func (how Reading) tidy(h *History, shorten int) {
	if how.Mask {
		h.Mask()
	} else {
		h.Clean()
	}
	older := History{Exchanges: h.Exchanges[:shorten]}
	if older.Shorten(LongOutput); how.Whole == 0 { // otherwise a summary is about to replace them
		h.Lost.Shortened += older.Lost.Shortened
	}
}
