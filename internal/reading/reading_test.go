package reading

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"skein/internal/core"
	"skein/internal/osenv"
	"skein/internal/session"
)

// store is a HOME with one Claude Code session.
type store struct {
	*testing.T
	home string
}

func (s store) add(records ...string) {
	path := filepath.Join(s.home, ".claude", "projects", "p", "3f9a1c20.jsonl")
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	s.check(err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(records, "\n") + "\n")
	s.check(err)
}

func (s store) check(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s store) open() *core.Core {
	c, err := core.Open(core.Options{Env: osenv.Env{Vars: []string{"HOME=" + s.home, "USERPROFILE=" + s.home}, Dir: s.home}})
	s.check(err)
	return c
}

func (s store) read(c *core.Core) core.Conversation {
	ref, err := c.Resolve(s.Context(), "3f9a")
	s.check(err)
	v, err := c.Read(s.Context(), ref)
	s.check(err)
	return v
}

func record(role, id, parent string, content any) string {
	encoded, _ := json.Marshal(content)
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%q,"message":{"content":%s}}`, role, id, parent, encoded)
}

func describe(event Event) string {
	if event.Entry == nil {
		return strings.Join(event.Rewound, "+")
	}
	var texts []string
	for _, b := range event.Entry.Blocks {
		texts = append(texts, b.Text)
	}
	return event.Entry.ShortID + "=" + strings.Join(texts, ",")
}

func TestFollowingShowsEachChangeOnce(t *testing.T) {
	s := store{t, t.TempDir()}
	s.add(record("user", "u1", "", "hi"))
	c := s.open()
	reader, err := NewReader(c.View, s.read(c), Options{})
	s.check(err)
	changes := []string{
		record("assistant", "u2", "u1", "one"),
		record("assistant", "u2", "u1", json.RawMessage(`[{"type":"text","text":"one"},{"type":"text","text":"two"}]`)),
		record("user", "u3", "u1", "again"),
	}
	var got []string
	for event, err := range reader.Continuing(func(last core.Conversation) (core.Conversation, bool, error) {
		if len(changes) == 0 {
			return last, false, nil
		}
		s.add(changes[0])
		changes = changes[1:]
		next, err := c.Await(t.Context(), last)
		return next, true, err
	}) {
		if s.check(err); !event.CaughtUp {
			got = append(got, describe(event))
		}
	}
	if want := []string{"u1=hi", "u2=one", "u2=two", "u2", "u3=again"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Await(ctx, s.read(c)); err == nil {
		t.Error("a cancelled wait returned no error")
	}
}

func TestALargeTranscriptStartsBeforeItIsRead(t *testing.T) {
	const count = 1000
	s, filler := store{t, t.TempDir()}, strings.Repeat("words ", 6000)
	records := []string{record("user", "u0", "", "hi")}
	for i := 1; i < count; i++ {
		records = append(records, record("assistant", fmt.Sprint("u", i), fmt.Sprint("u", i-1), filler))
	}
	s.add(records...)
	c := s.open()
	head, ok := c.Glimpse(t.Context(), "3f9a")
	if !ok || head.Source().IsRead() || len(head.Active) >= count {
		t.Fatalf("no glimpse of the start alone: %v", ok)
	}
	reader, err := NewReader(c.View, head, Options{})
	s.check(err)
	shown := 0
	for event, err := range reader.Continuing(func(last core.Conversation) (core.Conversation, bool, error) { return s.read(c), last == head, nil }) {
		if s.check(err); event.CaughtUp {
			continue
		} else if event.Entry == nil || event.Entry.ID != fmt.Sprint("u", shown) {
			t.Fatalf("event %d is %.20s", shown, describe(event))
		}
		shown++
	}
	if shown != count {
		t.Errorf("%d entries shown, want %d", shown, count)
	}
	s.add(record("user", "v1", "u0", "start over"))
	c = s.open()
	s.read(c)
	if _, ok := c.Glimpse(t.Context(), "3f9a"); ok {
		t.Error("a start that is known to be rewound was offered")
	}
}

func TestShortIDsAreUnique(t *testing.T) {
	s := store{t, t.TempDir()}
	s.add(record("user", "0123456789aaaa", "", "a"), record("user", "0123456789abbb", "0123456789aaaa", "b"), record("user", "fedcba9876543210", "0123456789abbb", "c"))
	v := s.read(s.open())
	for node, want := range []string{"0123456789aa", "0123456789ab", "fedcba98"} {
		if got := v.ShortID(int32(node)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestLinesFitAndLoseNoText(t *testing.T) {
	text := "- a **bold** `co de` well-known-long-hyphen-word 日本語のとても長い文章がここに続きます 🙂🙂\n\t" + strings.Repeat("x", 150)
	letters := strings.NewReplacer(" ", "", "\n", "", "\t", "", "*", "", "`", "", "┃", "", "│", "", "╎", "")
	for width := 12; width < 130; width++ {
		for _, kind := range []session.Kind{session.Prompt, session.Reply, session.ToolResult} {
			layout, shown := Layout{Width: width, IDWidth: 8, Style: true, Full: true}, ""
			for _, line := range layout.Lines(Item{Entry: &Entry{ShortID: "aaaa0001", Abandoned: true}, Block: &Block{Kind: kind, Text: text}}) {
				if shown += ansi.Strip(line.Text); ansi.StringWidth(line.Text) > width {
					t.Fatalf("wider than %d: %q", width, line.Text)
				}
			}
			if !strings.Contains(letters.Replace(shown), letters.Replace(text)) {
				t.Fatalf("at width %d a %s lost text: %s", width, kind, shown)
			}
		}
	}
}

func TestArgumentsAreMaskedAndStayJSON(t *testing.T) {
	const secret = "hunter2hunter2"
	for _, input := range []string{
		`{"password":"hunter2hunter2"}`,
		`{"env":{"DB_PASSWORD":"hunter2hunter2","n":NaN}}`,
		`{"password":"a\"hunter2hunter2"}`,
		`{"command":"export API_TOKEN=\"hunter2hunter2\"\nmake"}`,
		`{"headers":{"Authorization":"Bearer hunter2hunter2hunter2"}}`,
		`[{"postgres://app:hunter2hunter2@db/x":1},[],{}]`,
		`{"torn": "password=hunter2hunter2`,
	} {
		b := Mask(core.View{}, "", &session.Block{Kind: session.ToolCall, Text: secret, Input: input})
		if !json.Valid(b.Input) || strings.Contains(string(b.Input)+b.Text+b.Gist, secret) {
			t.Errorf("%s became %s, shown as %q", input, b.Input, b.Text)
		}
	}
	const harmless = `{"z":"a<b\n","max_tokens":100,"a":[1.5,true,null]}`
	if got := (core.View{}).Document(harmless); string(got) != harmless {
		t.Errorf("%s became %s", harmless, got)
	}
}

func TestAListOfStepsOrQuestionsIsFoldedToTheirWords(t *testing.T) {
	for input, want := range map[string]string{
		`{"todos":[{"content":"Find it","status":"pending"},{"content":"Fix it"}]}`: "Find it · Fix it",
		`{"questions":[{"header":"db","question":"Which one?"}]}`:                   "Which one?",
		`{"plan":"a text"}`: "plan: a text",
	} {
		if got := Mask(core.View{}, "", &session.Block{Kind: session.ToolCall, Input: input}).Gist; got != want {
			t.Errorf("%s is folded to %q, want %q", input, got, want)
		}
	}
}
