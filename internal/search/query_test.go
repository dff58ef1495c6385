package search

import (
	"fmt"
	"strings"
	"testing"
)

func describe(q *Query) string {
	var parts []string
	for _, t := range q.terms {
		parts = append(parts, "<"+t.typed+">")
	}
	for _, t := range q.excluded {
		parts = append(parts, "not<"+t.typed+">")
	}
	for _, name := range FilterNames() {
		for _, value := range q.Filters[name] {
			parts = append(parts, name+"="+value)
		}
	}
	for _, class := range q.classes {
		parts = append(parts, fmt.Sprint("in", class))
	}
	return strings.Join(parts, " ")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`webhook  Retry webhook`:             `<webhook> <Retry>`,
		`"exact phrase" -staging -"a b"`:     `<exact phrase> not<staging> not<a b>`,
		`“curly quotes” "still typing`:       `<curly quotes> <still typing>`,
		`C++ E-1042 foo.bar(baz) a" ( * \`:   `<C++> <E-1042> <foo.bar(baz)> <a"> <(> <*> <\>`,
		`--force -> - "key":value`:           `<--force> <->> <-> <"key":value>`,
		`https://x.io/a?b=c file:///tmp/x`:   `<https://x.io/a?b=c> <file:///tmp/x>`,
		`dir::new file: x`:                   `<dir::new> <file:> <x>`,
		`Harness:codex dir:"my app" in:tool`: `harness=codex dir=my app in0`,
		`"no module "x" here" "a b"`:         `<no module "x" here> <a b>`,
		`“no module “x” here” y`:             `<no module “x” here> <y>`,
		`"a 5"x" "b c" d`:                    `<a 5"x> <b c> <d>`,
		`"a":"b" -"c":d"`:                    `<a":"b> not<c":d>`,
		`"x:"b" "c":d"`:                      `<x:"b> <c":d>`,
		`"harness:codex"`:                    `<harness:codex>`,
		"no\u00a0break\u3000space":           `<no> <break> <space>`,
	} {
		q, err := Parse(text, false)
		if err != nil {
			t.Errorf("Parse(%q): %v", text, err)
		} else if got := describe(q); got != want {
			t.Errorf("Parse(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	var many strings.Builder
	for i := range MaxTerms + 1 {
		fmt.Fprint(&many, "w", i, " ")
	}
	for _, c := range []struct {
		text, cause string
		regex       bool
	}{
		{strings.Repeat("x", MaxQueryBytes+1), "limit of 4096 bytes", false},
		{many.String(), "limit of 64 words", false},
		{"x in:title", "use in:prompt", false},
		{"a(b", "missing closing )", true},
	} {
		if _, err := Parse(c.text, c.regex); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("Parse(%.20q): got %v, want an error with %q", c.text, err, c.cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`a "b c" -d dir:x`, `"""`, "“é", `-"`, `in:tool (a|b)+`, "\xff\u0301"} {
		f.Add(seed, "some Text é "+seed)
	}
	f.Fuzz(func(t *testing.T, query, text string) {
		for _, regex := range []bool{false, true} {
			q, err := Parse(query, regex)
			if err != nil {
				if !regex && !strings.Contains(strings.ToLower(query), "in:") && len(query) < 2*MaxTerms {
					t.Fatalf("punctuation was an error: %v", err)
				}
				continue
			}
			end := 0
			for _, r := range q.Highlights(text) {
				if r[0] < end || r[1] > len(text) {
					t.Fatalf("highlight %v overlaps or leaves %q", r, text)
				}
				end = r[1]
			}
			q.Focus(text, 10)
		}
	})
}
