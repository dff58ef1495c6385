package harnesstest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/session"
)

// checkAppends writes each file of JSON lines again, a line at a time. Its key
// and its entries' ids must last, and a fold that goes on from where the last
// read ended must equal one of the whole.
func checkAppends(home Home, h harness.Harness, archive *txtar.Archive) {
	for _, file := range archive.Files {
		current := func() *catalog.Transcript {
			all := home.Catalog(h).Transcripts
			if i := slices.IndexFunc(all, func(t *catalog.Transcript) bool { return t.Source.Path == home.Path(file.Name) }); i >= 0 {
				return all[i]
			}
			return nil
		}
		complete := current()
		if complete == nil || !strings.HasSuffix(file.Name, ".jsonl") {
			continue
		}
		finalIDs := entryIDs(home, complete)
		home.Write(file.Name, "")
		fold, request := newFold(), harness.Request{}
		for line := range strings.Lines(string(file.Data)) {
			home.Append(file.Name, line)
			t := current()
			if ids := entryIDs(home, t); t.Source.Key != complete.Source.Key || !slices.Equal(ids, finalIDs[:len(ids)]) {
				home.Errorf("%s: the key or the ids change after %s", file.Name, line)
			}
			progress, err := t.Read(request, func(r *session.Record) bool { fold.Add(r); return true })
			home.Check(err)
			if got, want := outcome(fold), outcome(foldInto(home, newFold(), t, harness.Request{})); !reflect.DeepEqual(got, want) {
				home.Errorf("%s: going on differs from reading anew, at %s%q\n%q", file.Name, line, got, want)
			}
			if request.From, request.Seal = progress.Next, progress.Seal; progress.Seal == 0 {
				fold, request = newFold(), harness.Request{}
			}
		}
	}
}

func entryIDs(home Home, t *catalog.Transcript) (ids []string) {
	for _, r := range onlyEntries(home.Records(t, harness.Request{})) {
		ids = append(ids, r.ID)
	}
	return ids
}
