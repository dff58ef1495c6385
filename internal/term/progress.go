package term

import (
	"fmt"
	"sync"
	"time"
)

const (
	quietFor    = 300 * time.Millisecond // fast runs stay silent
	redrawEvery = 100 * time.Millisecond
	eraseLine   = "\r\x1b[K"
)

type progress struct {
	mu    sync.Mutex
	next  time.Time
	shown bool
}

// Progress redraws one line on a terminal while a long task runs. It is safe for concurrent use.
func (s *Streams) Progress(task string, done, total int) {
	if !s.ErrIsTerminal {
		return
	}
	p := &s.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	switch now := time.Now(); {
	case done >= total:
		s.erase()
	case p.next.IsZero():
		p.next = now.Add(quietFor)
	case now.After(p.next):
		p.next, p.shown = now.Add(redrawEvery), true
		fmt.Fprintf(s.Err, "%s%s… %s of %s", eraseLine, task, Count(int64(done)), Count(int64(total)))
	}
}

// EndProgress removes the progress line of a task that stopped early.
func (s *Streams) EndProgress() {
	s.progress.mu.Lock()
	defer s.progress.mu.Unlock()
	s.erase()
}

func (s *Streams) erase() {
	if s.progress.shown {
		s.progress.shown = false
		fmt.Fprint(s.Err, eraseLine)
	}
}
