// Package harnesstest is the suite that every harness passes, and a scratch home for other tests.
//
// A fixture is a txtar archive of a home folder. Its file "want" spells out the
// sessions in it; SKEIN_UPDATE=1 writes that file anew, to be read before it is committed.
package harnesstest

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/wire"
)

const wantFile = "want"

func fixtures(t testing.TB) []string {
	found, _ := filepath.Glob(filepath.Join("testdata", "stores", "*.txtar"))
	if len(found) == 0 {
		t.Fatal("the harness has no testdata/stores/*.txtar")
	}
	return found
}

// Run checks a harness against each fixture in testdata/stores.
func Run(t *testing.T, h harness.Harness) {
	for _, fixture := range fixtures(t) {
		t.Run(strings.TrimSuffix(filepath.Base(fixture), ".txtar"), func(t *testing.T) {
			home := NewHome(t)
			archive := home.Unpack(fixture)
			before := home.Snapshot(".")
			c := home.Catalog(h)
			checkWant(home, fixture, archive, describe(home, c))
			for _, transcript := range c.Transcripts {
				entries := onlyEntries(home.Records(transcript, harness.Request{Detail: harness.Full}))
				for i := range entries {
					checkCursor(home, transcript, entries, i)
				}
				checkInterruptedFold(home, transcript)
				checkDetails(home, transcript, outcome, harness.Speech, harness.Text, harness.Full)
			}
			if !maps.Equal(before, home.Snapshot(".")) {
				t.Error("reading changed the store, or left a file in it")
			}
			checkAppends(home, h, archive)
		})
	}
}

// Catalog reads all of a harness's stores in the home, without a cache.
func (h Home) Catalog(of harness.Harness) *catalog.Catalog {
	h.Helper()
	c := catalog.Open(catalog.Options{Harnesses: []harness.Harness{of}, Env: h.Env()})
	h.Check(c.ReadAll(h.Context()))
	for _, store := range c.Stores {
		for _, problem := range store.Problems {
			h.Fatal(problem)
		}
	}
	return c
}

func checkWant(home Home, fixture string, archive *txtar.Archive, got string) {
	want := &archive.Files[slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == wantFile })]
	if os.Getenv("SKEIN_UPDATE") != "" {
		want.Data = []byte(got)
		home.Check(os.WriteFile(fixture, txtar.Format(archive), 0o600))
	} else if got != string(want.Data) {
		home.Errorf("%s", diff.Diff("want", want.Data, "got", []byte(got)))
	}
}

// Records returns copies of the records that a request yields.
func (h Home) Records(t *catalog.Transcript, request harness.Request) (records []session.Record) {
	h.Helper()
	_, err := t.Read(request, func(r *session.Record) bool {
		kept := *r
		kept.Entry, kept.Parent = r.Clone(), strings.Clone(r.Parent)
		if len(kept.Blocks) == 0 {
			kept.Blocks = nil
		}
		for _, fact := range reflect.ValueOf(&kept.Facts).Elem().Fields() {
			if fact.Kind() == reflect.String {
				fact.SetString(strings.Clone(fact.String()))
			}
		}
		records = append(records, kept)
		return true
	})
	h.Check(err)
	return records
}

func onlyEntries(records []session.Record) []session.Record {
	return slices.DeleteFunc(slices.Clone(records), func(r session.Record) bool { return r.ID == "" || !r.Op.AddsEntry() })
}

// checkCursor checks that reading from an entry's cursor gives the rest of the
// entries, and that stopping there gives those before it.
func checkCursor(home Home, t *catalog.Transcript, whole []session.Record, i int) {
	r := whole[i]
	if i == 0 || r.Cursor.At == whole[i-1].Cursor.At {
		return
	}
	head := onlyEntries(home.Records(t, harness.Request{Detail: harness.Full, Before: r.Cursor.At}))
	tail := onlyEntries(home.Records(t, harness.Request{Detail: harness.Full, From: r.Cursor}))
	if !reflect.DeepEqual(head, whole[:i]) || !reflect.DeepEqual(tail, whole[i:]) {
		home.Errorf("%s: reading up to and from entry %s gives\n%+v\n%+v\nwant\n%+v", t.Source.Path, r.ID, head, tail, whole)
	}
}

func newFold() *session.Fold { return &session.Fold{Mask: strings.Clone} }

// outcome is everything that a fold has to tell, in a form that can be compared.
func outcome(fold *session.Fold) []any {
	summary, detail := fold.Result()
	return []any{wire.Append(nil, summary.Code), wire.Append(nil, detail.Code), fold.Tree.Active()}
}

func foldInto(home Home, fold *session.Fold, t *catalog.Transcript, request harness.Request) *session.Fold {
	_, err := t.Read(request, func(r *session.Record) bool { fold.Add(r); return true })
	home.Check(err)
	return fold
}

// checkInterruptedFold stops a fold at each record, stores it, loads it and goes on.
func checkInterruptedFold(home Home, t *catalog.Transcript) {
	want := outcome(foldInto(home, newFold(), t, harness.Request{}))
	records := home.Records(t, harness.Request{})
	for stop := range records {
		first, second := newFold(), newFold()
		for i := range records[:stop] {
			first.Add(&records[i])
		}
		home.Check(wire.Decode(wire.Append(nil, first.Code), second.Code))
		for i := range records[stop:] {
			second.Add(&records[stop+i])
		}
		if !reflect.DeepEqual(outcome(second), want) {
			home.Errorf("%s: a fold that was stored after %d records ends differently", t.Source.Path, stop)
		}
	}
}

// checkDetails checks that what view tells of a fold is the same however much text was read.
func checkDetails(home Home, t *catalog.Transcript, view func(*session.Fold) []any, details ...harness.Detail) {
	want := view(foldInto(home, newFold(), t, harness.Request{}))
	for _, detail := range details {
		if got := view(foldInto(home, newFold(), t, harness.Request{Detail: detail})); !reflect.DeepEqual(got, want) {
			home.Errorf("%s: the summary at detail %d differs from the outline's:\n%q\n%q", t.Source.Path, detail, got, want)
		}
	}
}
