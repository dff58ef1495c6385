package index

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/safefile"
	"skein/internal/session"
)

// rangeText is how much text, of any class, a document spans. A smaller one is quicker to check for a phrase
// and a snippet; a larger one makes a smaller index, sooner. Tool text is most of the words and is read last.
var rangeText = [classes]int{Tool: 128 << 10, Reply: 32 << 10, Prompt: 32 << 10}

// worker indexes sources one after another into segments of its own.
type worker struct {
	*update
	builder *builder
	batch   batch
	key     uint64 // of the source being read
	open    [classes]struct {
		Doc
		text  []byte
		since int // what size was when it opened
	}
	size int // of all the text so far
	last session.Locator
}

func (w *worker) index(ctx context.Context, t *catalog.Transcript) {
	w.key = t.Source.Key
	var progress harness.Progress
	err := harness.ErrRewritten
	if mark := w.markOf(t); mark.Continues(t) {
		request := harness.Request{Detail: harness.Text, From: mark.Next, Seal: mark.Seal}
		progress, err = t.ReadWhile(ctx, request, func(r *session.Record) bool { w.add(r); return true })
	}
	if errors.Is(err, harness.ErrRewritten) {
		if w.batch.rewritten == nil {
			w.batch.rewritten = map[uint64]bool{}
		}
		w.batch.rewritten[w.key] = true
		progress, err = w.catalog.Stream(ctx, t, w.add)
	}
	for class := range classes {
		w.close(class)
	}
	reached := mark{key: w.key, Mark: catalog.MarkOf(t.Source, progress)}
	if err != nil {
		w.fail(err)
		reached.Mark = catalog.Mark{} // it will be read again from its start
	}
	w.batch.marks = append(w.batch.marks, reached)
	if w.builder.full() || len(w.batch.segments) > 0 {
		w.publish()
	}
}

func (w *worker) add(r *session.Record) {
	if len(r.Blocks) == 0 {
		return
	}
	for class := range classes {
		// Records at one position cannot be read apart.
		if w.size-w.open[class].since >= rangeText[class] && r.Cursor.At != w.last {
			if w.close(class); w.builder.full() {
				w.flush()
			}
		}
	}
	w.last = r.Cursor.At
	for i := range r.Blocks {
		class, searched := ClassOf(r.Blocks[i].Kind)
		if !searched || r.Blocks[i].Text == "" {
			continue
		}
		open := &w.open[class]
		before := len(open.text)
		if before == 0 {
			open.Doc, open.since = Doc{Class: class, From: r.Cursor}, w.size
		}
		open.Before, open.Latest = r.Cursor.At+1, max(open.Latest, r.Time.UnixMilli())
		open.text, _ = Searchable(open.text, r.Blocks[i].Text)
		open.text = append(open.text, '\n')
		w.size += len(open.text) - before
	}
}

func (w *worker) close(class Class) {
	open := &w.open[class]
	if len(open.text) == 0 {
		return
	}
	w.batch.runs = extend(w.batch.runs, run{key: w.key, segment: len(w.batch.segments), first: len(w.builder.docs), count: 1})
	w.builder.add(open.Doc, open.text)
	if open.text = open.text[:0]; cap(open.text) > 4<<20 {
		open.text = nil
	}
}

// extend appends a run, joined to the last one if it continues it.
func extend(runs []run, r run) []run {
	if last := len(runs) - 1; last >= 0 && runs[last].key == r.key && runs[last].segment == r.segment {
		runs[last].count += r.count
		return runs
	}
	return append(runs, r)
}

func (w *worker) flush() {
	if len(w.builder.docs) == 0 {
		return
	}
	data, layout := w.builder.encode()
	w.builder.reset()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batch.segments = append(w.batch.segments, w.store(data, layout))
}

// publish must come between sources, since a mark covers all that precedes it.
func (w *worker) publish() {
	if w.flush(); len(w.batch.marks) > 0 {
		w.commit(w.batch)
	}
	w.batch = batch{}
}

// store makes a segment of encoded data: a file if it can be written, else a copy in memory.
func (x *Index) store(data []byte, l layout) *segment {
	s := &segment{name: rand.Text() + segmentSuffix, layout: l}
	path := filepath.Join(x.dir, s.name)
	if x.writable = x.writable && safefile.Replace(path, data) == nil; x.writable {
		s.open(path)
	}
	if x.writable = x.writable && !s.damaged.Load(); !x.writable {
		s.attach(bytes.Clone(data))
	}
	return s
}
