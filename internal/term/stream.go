package term

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"skein/internal/parallel"
)

var chunkBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// writeEach renders items on all cores and writes them in order. Reusing a few small
// buffers is much faster than faulting in memory for the whole output.
func writeEach[T any](s *Streams, items []T, render func(out *bytes.Buffer, first bool, chunk []T) error) error {
	s.EndProgress()
	chunks := slices.Collect(slices.Chunk(items, 128))
	if len(chunks) > 1 {
		widen(s.Out)
	}
	turns := make([]chan error, len(chunks)+1) // each passes the first failure on
	for i := range turns {
		turns[i] = make(chan error, 1)
	}
	turns[0] <- nil
	parallel.Each(chunks, func(i int, chunk []T) {
		out := chunkBuffers.Get().(*bytes.Buffer)
		defer chunkBuffers.Put(out)
		out.Reset()
		err := render(out, i == 0, chunk)
		if err = cmp.Or(<-turns[i], err); err == nil {
			_, err = s.Out.Write(out.Bytes())
		}
		turns[i+1] <- err
	})
	return <-turns[len(chunks)]
}
