package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The text of every corpus is Go source, so these are common in all of them.
const (
	commonWord   = "return"
	commonPhrase = "if err != nil"
	rarePhrase   = "the is of to if for the"
	commonest    = "the if a is to return func err of for nil in and type int string this not that go"
)

func searchRows() []row {
	walks := func(n float64) target { return target{times: n, yardstick: walk, memory: warmMemory} }
	return []row{
		timed("full index: first `search`, no cache", target{times: 25, yardstick: scan, memory: indexingMemory, slow: true},
			func(b *bench, run int) (process, error) {
				if err := b.user.dropCache(); err != nil {
					return process{}, err
				}
				return b.user.find(b.needle(run).Word, b.needle(run).ID)
			}),
		timed("`search`, a rare word", walks(2), func(b *bench, run int) (process, error) {
			return b.user.find(b.needle(run).Word, b.needle(run).ID)
		}),
		timed("`search`, part of a word", walks(2), func(b *bench, run int) (process, error) {
			word := []rune(b.needle(run).Word)
			return b.user.find(string(word[len(word)/6:len(word)-1]), b.needle(run).ID)
		}),
		timed("`search`, a word in most sessions", walks(2.5), func(b *bench, _ int) (process, error) {
			return b.user.findCommon(commonWord, commonWord)
		}),
		timed("`search`, a phrase", walks(4), func(b *bench, _ int) (process, error) {
			return b.user.findCommon(`"`+commonPhrase+`"`, commonPhrase)
		}),
		timed("`search`, a rare phrase of very common words", target{times: 4, yardstick: scan, memory: warmMemory}, findRarePhrase),
		{"`search`, random phrases of the commonest words, p95", randomPhrases},
		timed("`search` after the big session grew by a turn", walks(3), findAfterGrowth),
		{"cache size after `search`", cacheSize},
		{"planted words found by `search`", wordsFound},
	}
}

func (u *user) search(query string) ([]reported, process, error) {
	return u.ask("search", "-n", "20", "--", query)
}

// find searches for text that the session with the given id holds.
func (u *user) find(query, id string) (process, error) {
	found, p, err := u.search(query)
	if err == nil && !slices.ContainsFunc(found, func(r reported) bool { return r.ID == id && len(r.Matches) > 0 }) {
		err = fmt.Errorf("%w in %s: %s", errNotFound, id, query)
	}
	return p, err
}

var errNotFound = errors.New("not found")

// findCommon expects a page of sessions that each show the text.
func (u *user) findCommon(query, text string) (process, error) {
	found, p, err := u.search(query)
	if want := min(20, len(u.truth.Sessions)/10); err == nil && len(found) < want {
		err = fmt.Errorf("%d sessions match %s, want at least %d", len(found), query, want)
	}
	return p, cmp.Or(err, eachShows(found, text))
}

func eachShows(found []reported, text string) (err error) {
	for _, r := range found {
		shown := ""
		for _, match := range r.Matches {
			shown += match.Text + " | "
		}
		err = cmp.Or(err, mentions([]byte(strings.Join(strings.Fields(strings.ToLower(shown)), " ")), text))
	}
	return err
}

// randomPhrases tries ten phrases of two to four words for each run. Most are rare, and the index helps least with them.
func randomPhrases(b *bench) (result, error) {
	if _, err := b.user.find(b.needle(0).Word, b.needle(0).ID); err != nil {
		return result{}, err
	}
	random, words := rand.New(rand.NewPCG(b.corpus.Seed, 1)), strings.Fields(commonest)
	var ours, theirs []time.Duration
	var peak int64
	for range b.runs {
		unit, err := b.measure(scan)
		if theirs = append(theirs, unit); err != nil {
			return result{}, err
		}
		for range 10 {
			phrase := make([]string, 2+random.IntN(3))
			for i := range phrase {
				phrase[i] = words[random.IntN(len(words))]
			}
			text := strings.Join(phrase, " ")
			found, p, err := b.user.search(`"` + text + `"`)
			if err = cmp.Or(eachShows(found, text), err); err != nil && !errors.Is(err, errNoMatch) {
				return result{}, err
			}
			ours, peak = append(ours, p.time), max(peak, p.memory)
		}
	}
	r := target{times: 4, yardstick: scan, memory: warmMemory}.judge(p95(ours), median(theirs), peak)
	r.ratio += fmt.Sprintf("; of %d, median %s and slowest %s", len(ours), milliseconds(median(ours)), milliseconds(slices.Max(ours)))
	return r, nil
}

// findRarePhrase has the big session say the phrase, because a given corpus may not.
func findRarePhrase(b *bench, run int) (process, error) {
	g, err := b.growing()
	if err == nil && run == 0 {
		_, err = g.session.AddTurn(rarePhrase)
	}
	if err != nil {
		return process{}, err
	}
	found, p, err := g.search(`"` + rarePhrase + `"`)
	if err == nil && (len(found) != 1 || found[0].ID != g.session.ID) {
		err = fmt.Errorf("%d sessions match, want only %s", len(found), g.session.ID)
	}
	return p, err
}

func findAfterGrowth(b *bench, _ int) (process, error) {
	g, err := b.growing()
	if err != nil {
		return process{}, err
	}
	word, err := g.session.AddTurn("")
	if err != nil {
		return process{}, err
	}
	return g.find(word, g.session.ID)
}

// cacheSize also fails if the cache holds a planted secret.
func cacheSize(b *bench) (result, error) {
	if _, err := b.user.find(b.needle(0).Word, b.needle(0).ID); err != nil {
		return result{}, err
	}
	var size int64
	err := filepath.WalkDir(b.user.cache, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		size += int64(len(data))
		data = bytes.ToLower(data) // as an index would keep it
		for _, secret := range b.truth.Secrets {
			if bytes.Contains(data, []byte(strings.ToLower(secret.Word[len(secret.Word)-16:]))) {
				return fmt.Errorf("%s holds the secret planted in %s", entry.Name(), secret.ID)
			}
		}
		return err
	})
	share := 100 * float64(size) / float64(b.before.bytes)
	return result{value: megabytes(size), ratio: fmt.Sprintf("%.1f%% of the stores", share), target: "5%", met: share <= 5}, err
}

func wordsFound(b *bench) (result, error) {
	all := b.truth.Needles
	n := min(cmp.Or(b.words, len(all)), len(all))
	var missed []error
	for _, i := range rand.New(rand.NewPCG(b.corpus.Seed, 0)).Perm(len(all))[:n] {
		_, err := b.user.find(all[i].Word, all[i].ID)
		if errors.Is(err, errNotFound) || errors.Is(err, errNoMatch) {
			missed = append(missed, fmt.Errorf("missed %+v", all[i]))
		} else if err != nil {
			return result{}, err
		}
	}
	found := n - len(missed)
	return result{
		value:  fmt.Sprintf("%d of %d tried, of %d planted", found, n, len(all)),
		ratio:  fmt.Sprintf("%.1f%%", 100*float64(found)/float64(n)),
		target: "100%",
		met:    found == n,
	}, errors.Join(missed[:min(len(missed), 10)]...)
}
