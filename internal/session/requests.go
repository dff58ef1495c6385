package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"skein/internal/wire"
)

// requests holds each model request once, however often a transcript repeats it.
type requests struct {
	list   []request
	models []string
	byKey  map[uint64]int
}

type request struct {
	key   uint64
	at    time.Time
	model int
	usage Usage
}

// note records an entry's usage. The last copy wins: earlier ones may have been
// written while the response was still streaming.
func (r *requests) note(e *Entry, model string) {
	if r.byKey == nil {
		r.byKey = make(map[uint64]int, len(r.list))
		for i := range r.list {
			r.byKey[r.list[i].key] = i
		}
	}
	key := hash(cmp.Or(e.Request, e.ID))
	if i, repeated := r.byKey[key]; repeated {
		r.list[i].usage = e.Usage
		return
	}
	index := slices.Index(r.models, model)
	if index < 0 {
		index, r.models = len(r.models), append(r.models, strings.Clone(model))
	}
	r.byKey[key] = len(r.list)
	r.list = append(r.list, request{key, e.Time, index, e.Usage})
}

func (r *requests) sum() (total Tokens) {
	for i := range r.list {
		total = total.Plus(r.list[i].usage.Tokens)
	}
	return total
}

func (r *requests) code(c *wire.Codec) {
	c.Strings(&r.models)
	wire.Slice(c, &r.list, func(q *request, c *wire.Codec) {
		c.Hash(&q.key)
		c.Time(&q.at)
		wire.Int(c, &q.model)
		q.usage.Code(c)
		c.Float(&q.usage.Cost)
	})
}
