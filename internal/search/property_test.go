package search_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"skein/internal/core"
)

var seeds = flag.Uint64("seeds", 3, "histories that the property test plays")

// A world changes a store at random, and remembers what it holds.
type world struct {
	home
	*rand.Rand
	sessions map[int]*conversation
	made     int
	recent   []string // texts that were lately written or removed
}

type conversation struct {
	file    string
	records []said
	plain   []string // of each record
}

var (
	syllables = []string{"ka", "Lo", "mi", "ré", "tu", "NE", "zo", "数", "据", "7", "ab", "ü"}
	gaps      = []string{" ", " ", " ", " ", "\n", ".", "_", "(", "-", "/", `"`, "<", "\t"}
	accents   = strings.NewReplacer("é", "e", "ü", "u")
)

// plain is the test's own idea of equal text. It shares no code with the index.
func plain(text string) string {
	return strings.Join(strings.Fields(accents.Replace(strings.ToLower(text))), " ")
}

func pick[T any](w *world, from []T) T { return from[w.IntN(len(from))] }

func (w *world) record(part string) said {
	count := 2 + w.IntN(12)
	if part == "tool" && w.IntN(4) == 0 {
		count = 3000 // several make more than one range
	}
	text := []byte("so ")
	for range count {
		for range 1 + w.IntN(5) {
			text = append(text, pick(w, syllables)...)
		}
		text = append(text, pick(w, gaps)...)
	}
	w.recent = append(w.recent, string(text))
	return said{part, string(text)}
}

func (w *world) grow(c *conversation) {
	for range 1 + w.IntN(6) {
		c.records = append(c.records, w.record(pick(w, []string{"prompt", "reply", "tool", "tool"})))
	}
}

func (w *world) change() string {
	if len(w.sessions) < 3 || w.IntN(6) == 0 {
		w.made++
		c := &conversation{file: fileOf(w.made, "-app"), records: []said{w.record("prompt")}}
		w.grow(c)
		w.sessions[w.made] = c
		w.Write(c.file, lines(w.made, c.records))
		return "create"
	}
	number := pick(w, slices.Sorted(maps.Keys(w.sessions)))
	c := w.sessions[number]
	before, chosen := lines(number, c.records), w.IntN(len(c.records))
	w.recent, c.plain = append(w.recent, c.records[chosen].text), nil
	switch w.IntN(9) {
	case 0:
		delete(w.sessions, number)
		w.Check(os.Remove(w.Path(c.file)))
		return "delete"
	case 1:
		moved := fileOf(number, fmt.Sprint("-moved", w.Int()))
		w.Check(os.Mkdir(filepath.Dir(w.Path(moved)), 0o700))
		w.Check(os.Rename(w.Path(c.file), w.Path(moved)))
		c.file = moved
		return "move"
	case 2:
		c.records = c.records[:chosen+1]
		w.Write(c.file, lines(number, c.records))
		return "truncate"
	case 3:
		c.records[chosen] = w.record(c.records[chosen].part)
		w.Write(c.file, lines(number, c.records))
		return "rewrite in place"
	case 4:
		c.records[chosen].text = strings.NewReplacer("ka", "zo", "zo", "ka").Replace(c.records[chosen].text)
		w.recent = append(w.recent, c.records[chosen].text)
		w.grow(c)
		w.Check(os.Rename(w.Write("new", lines(number, c.records)), w.Path(c.file)))
		return "replace"
	}
	w.grow(c)
	added := lines(number, c.records)[len(before):]
	half := w.IntN(len(added))
	w.Append(c.file, added[:half])
	w.matching("ka") // a reader sees a line that is half written
	w.Append(c.file, added[half:])
	return "append"
}

func (h home) indexer() *exec.Cmd {
	h.Helper()
	process := exec.Command(os.Args[0])
	process.Env, process.Stderr = []string{indexIn + "=" + h.Dir, "GORACE=atexit_sleep_ms=0"}, os.Stderr
	output, err := process.StdoutPipe()
	h.Check(err)
	h.Check(process.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	h.Check(err)
	return process
}

// mishap does something to the cache, and returns what ends it.
func (w *world) mishap() (name string, end func()) {
	cache := w.Env().CacheDir()
	files, _ := filepath.Glob(filepath.Join(cache, "index", "*"))
	files = append(files, filepath.Join(cache, "catalog"))
	file := pick(w, files)
	data, _ := os.ReadFile(file)
	switch kind := w.IntN(12); {
	case kind < 2:
		process := w.indexer()
		time.Sleep(time.Duration(w.IntN(4000)) * time.Microsecond) // any moment will do
		_ = process.Process.Kill()                                 // it may have finished
		_ = process.Wait()
		return "kill", func() {}
	case kind == 2:
		ctx, cancel := context.WithCancel(w.Context())
		defer cancel()
		c, err := core.Open(core.Options{Env: w.Env(), Progress: func(string, int, int) { cancel() }})
		w.Check(err)
		_, _ = c.UpdateIndex(ctx)
		c.Close()
		return "interrupt", func() {}
	case kind == 3:
		racers := []*exec.Cmd{w.indexer(), w.indexer()}
		return "race", func() { w.Check(racers[0].Wait()); w.Check(racers[1].Wait()) }
	case kind == 4 && len(data) > 0:
		data[w.IntN(len(data))] ^= 1 << w.IntN(8)
		w.Check(os.WriteFile(file, data, 0o600))
		return "flip a bit of " + filepath.Base(file), func() {}
	case kind == 5 && len(data) > 0:
		w.Check(os.Rename(w.Write("cut", string(data[:w.IntN(len(data))])), file))
		return "cut " + filepath.Base(file), func() {}
	case kind == 6 && len(data) > 0:
		w.Check(os.Remove(file))
		return "remove " + filepath.Base(file), func() {}
	case kind == 7 && len(files) > 1 && w.IntN(3) == 0:
		lock := flock.New(filepath.Join(cache, "index", "lock"))
		w.Check(lock.Lock())
		return "hold the lock", func() { lock.Close() }
	}
	return "none", func() {}
}

// fragment is a stretch of recent text, cut anywhere.
func (w *world) fragment() string {
	for {
		text := []rune(w.recent[max(0, len(w.recent)-1-w.IntN(10))])
		start := w.IntN(len(text))
		cut := strings.TrimSpace(string(text[start:min(len(text), start+1+w.IntN(16))]))
		if cut != "" && !strings.Contains(cut, `"`) {
			return cut
		}
	}
}

func (c *conversation) holds(text, part string) bool {
	for n, record := range c.records {
		if n == len(c.plain) {
			c.plain = append(c.plain, plain(record.text))
		}
		if (part == "" || part == record.part) && strings.Contains(c.plain[n], plain(text)) {
			return true
		}
	}
	return false
}

func (w *world) ask() (query string, want []string) {
	wanted, unwanted, part := []string{w.fragment()}, "", ""
	query = `"` + wanted[0] + `"`
	switch w.IntN(5) {
	case 0:
		wanted = append(wanted, w.fragment())
		query += ` "` + wanted[1] + `"`
	case 1:
		unwanted = w.fragment()
		query += ` -"` + unwanted + `"`
	case 2:
		part = pick(w, []string{"prompt", "reply", "tool"})
		query += " in:" + part
	}
	for number, c := range w.sessions {
		if c.holds(wanted[0], part) && c.holds(wanted[len(wanted)-1], part) && (unwanted == "" || !c.holds(unwanted, part)) {
			want = append(want, sessionID(number))
		}
	}
	slices.Sort(want)
	return query, want
}

// askPattern turns a fragment into a pattern, one of whose characters may be any.
func (w *world) askPattern() (pattern string, want []string) {
	text := []rune(w.fragment())
	wild := w.IntN(len(text))
	pattern = regexp.QuoteMeta(string(text[:wild])) + "(?s:.)" + regexp.QuoteMeta(string(text[wild+1:]))
	matches := regexp.MustCompile("(?i)" + pattern).MatchString
	for number, c := range w.sessions {
		if slices.ContainsFunc(c.records, func(record said) bool { return matches(record.text) }) {
			want = append(want, sessionID(number))
		}
	}
	slices.Sort(want)
	return pattern, want
}

func TestIndexedSearchEqualsAPlainScan(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w := &world{home: newHome(t), Rand: rand.New(rand.NewPCG(seed, 0)), sessions: map[int]*conversation{}}
			hits := 0
			for step := range 60 {
				change := w.change()
				mishap, end := w.mishap()
				for range 4 {
					query, want := w.ask()
					if got := w.matching(query); !slices.Equal(got, want) {
						t.Fatalf("step %d (%s, then %s): %q finds\n%v, want\n%v", step, change, mishap, query, got, want)
					}
					hits += min(len(want), 1)
				}
				if step%4 == 0 { // the plain scan is slow
					pattern, want := w.askPattern()
					if got := slices.Sorted(slices.Values(ids(w.search(core.Options{}, core.SearchOptions{Query: pattern, Regex: true})))); !slices.Equal(got, want) {
						t.Fatalf("step %d (%s, then %s): the pattern %q finds\n%v, want\n%v", step, change, mishap, pattern, got, want)
					}
				}
				end()
			}
			if hits < 80 {
				t.Errorf("only %d queries had a match, so little was compared", hits)
			}
		})
	}
}
