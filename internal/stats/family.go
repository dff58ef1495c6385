package stats

import (
	"cmp"
	"slices"

	"skein/internal/catalog"
	"skein/internal/dirscan"
	"skein/internal/session"
	"skein/internal/store"
)

const (
	deepest = 64   // generations; a loop of parents must end
	copying = 2000 // milliseconds that a CLI may take to write a fork
)

// families groups the sessions that may hold copies of one another's turns, each with its elders first.
func families(sessions []*catalog.Session) [][]*catalog.Session {
	type trait struct { // what the founders of one family share
		origin uint64
		parent string // which is no longer on record
	}
	groups, depth := make([][]*catalog.Session, 0, len(sessions)), map[*catalog.Session]int{}
	byFounder, byTrait := make(map[*catalog.Session]int, len(sessions)), map[trait]int{}
	for _, s := range sessions {
		founder := s
		for ; founder.Parent != nil && depth[s] < deepest; founder = founder.Parent {
			depth[s]++
		}
		shared := trait{founder.Lineage(), ""}
		if shared.origin == 0 {
			shared.parent = founder.ParentID
		}
		i, known := byFounder[founder]
		if !known {
			i, known = byTrait[shared]
		}
		if !known {
			i, groups = len(groups), append(groups, nil)
		}
		if byFounder[founder], groups[i] = i, append(groups[i], s); shared != (trait{}) {
			byTrait[shared] = i
		}
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *catalog.Session) int {
			return cmp.Or(depth[a]-depth[b], a.Started().Compare(b.Started()), a.LastActive.Compare(b.LastActive))
		})
	}
	return groups
}

func (t *tally) addFamily(family []*catalog.Session) {
	if !slices.ContainsFunc(family, func(s *catalog.Session) bool { return t.chosen[s] }) {
		return
	}
	s := family[0]
	if r := t.records[s.Source.Key]; r != nil && len(family) == 1 && len(s.Helpers) == 0 && !isRetold(s) {
		if t.covers(r.first) && t.covers(r.last) && t.day(r.first) == t.day(r.last) {
			t.add(s, t.day(r.first), r.models, r.sums)
		} else {
			t.addSpends(s, s.Transcript, nil)
		}
		t.countIdle(s)
		return
	}
	clear(t.seen.byKey)
	clear(t.seen.byTime)
	for _, s := range family {
		for _, transcript := range s.Transcripts() {
			t.addSpends(s, transcript, &t.seen)
		}
		t.countIdle(s)
	}
}

// sightings are the spends that a family has counted. A copy has its original's tokens, and
// its id or its time: OpenCode gives copies new ids, and older versions of Codex new times.
type sightings struct {
	byKey  map[uint64]int64 // the original's time
	byTime map[uint64]*catalog.Session
}

// own returns the spends that are no copies. A prompt that led to a copied request is one, whatever its id and time.
func (seen *sightings) own(s *catalog.Session, spends []session.Spend) []session.Spend {
	if seen == nil {
		return spends
	}
	own := spends[:0]
	for _, spend := range spends {
		if !seen.isCopy(s, &spend) {
			own = append(own, spend)
		} else if last := len(own) - 1; spend.Kind == session.Requested && last >= 0 && own[last].Kind == session.Asked {
			own = own[:last]
		}
	}
	return own
}

// isCopy reports whether a spend of a session was counted already, and notes it if not.
func (seen *sightings) isCopy(s *catalog.Session, spend *session.Spend) bool {
	if spend.Kind == session.Billed {
		return false
	}
	tokens := dirscan.Mix(uint64(spend.Kind), uint64(spend.Input), uint64(spend.Output), uint64(spend.CacheRead), uint64(spend.CacheWrite))
	key, moment := tokens^spend.Key, tokens^uint64(spend.At)
	// Some ids are only counters, which a fork and its parent both go on with. So
	// a copy with a new time must also have been written as the fork was made.
	at, known := seen.byKey[key]
	forkedAt := s.Started().UnixMilli()
	if known && (at == spend.At || s.ParentID != "" && at < forkedAt && spend.At < forkedAt+copying) {
		return true
	}
	if other := seen.byTime[moment]; other != nil && other != s {
		return true
	}
	if seen.byTime[moment] = s; !known {
		seen.byKey[key] = spend.At
	}
	return false
}

// isRetold reports a session whose history skein wrote, with new ids and times that no copy can be known by.
func isRetold(s *catalog.Session) bool {
	return s.Origin.Kind == store.Carry || s.Origin.Kind == store.Compact
}

func (t *tally) addSpends(s *catalog.Session, transcript *catalog.Transcript, seen *sightings) {
	r := t.records[transcript.Source.Key]
	if r == nil {
		return
	}
	t.buffer = r.spends(t.buffer)
	spends := seen.own(s, t.buffer)
	if !t.chosen[s] {
		return
	} else if isRetold(s) {
		spends = slices.DeleteFunc(spends, func(spend session.Spend) bool { return spend.At <= s.Origin.Time.UnixMilli() })
	}
	amounts, day, bills := make([]Amount, len(r.models)), "", bills{}
	var firstOwn int64
	for i := range spends {
		spend := &spends[i]
		firstOwn = cmp.Or(firstOwn, spend.At)
		if _, known := bills[spend.Key]; spend.Kind == session.Billed && !known {
			bills[spend.Key] = t.inheritedBill(s, spend.Key, firstOwn)
		}
		amount := amountOf(spend, bills, transcript.IsHelper())
		if !t.covers(spend.At) {
			continue
		}
		if next := t.day(spend.At); next != day {
			t.add(s, day, r.models, amounts)
			day = next
			clear(amounts)
		}
		amounts[spend.Model].add(amount)
	}
	t.add(s, day, r.models, amounts)
}

// inheritedBill returns the total at which a fork took over a run from its ancestors.
func (t *tally) inheritedBill(s *catalog.Session, run uint64, forkedAt int64) (dollars float64) {
	for elder, depth := s.Parent, 0; elder != nil && dollars == 0 && depth < deepest; elder, depth = elder.Parent, depth+1 {
		if r := t.records[elder.Source.Key]; r != nil {
			for _, spend := range r.spends(nil) {
				if spend.Kind == session.Billed && spend.Key == run && spend.At <= forkedAt {
					dollars = spend.Cost
				}
			}
		}
	}
	return dollars
}
