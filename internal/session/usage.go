package session

import "skein/internal/wire"

// Tokens counts what a model read and wrote. Input leaves out cached tokens.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Total is the sum of all four counts.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Plus returns the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Code is the layout of the counts in the cache.
func (t *Tokens) Code(c *wire.Codec) {
	for _, count := range [...]*int64{&t.Input, &t.Output, &t.CacheRead, &t.CacheWrite} {
		wire.Int(c, count)
	}
}

// Usage is the cost of one model request. Harnesses repeat it, so it counts once
// for each Request or, lacking one, each entry ID.
type Usage struct {
	Tokens
	Cost float64 // in US dollars, where the harness records it
}
