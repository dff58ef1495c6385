package export

import (
	"strings"
	"testing"
)

func TestMarkdownKeepsItsLookAndLosesItsPowers(t *testing.T) {
	for text, want := range map[string]string{
		"**a** `<T>` [b](https://x.test) [c](a.go:3)": "**a** `<T>` [b](https://x.test) [c](a.go:3)",
		"```html\n<b>\n```":                           "```html\n<b>\n```",
		"<script>x</script> ![a](http://x.test/a)":    `\<script>x\</script> !\[a](http://x.test/a)`,
		`\<img src=x>`:                                "```\n\\<img src=x>\n```",
		"[a](javascript:x)":                           "```\n[a](javascript:x)\n```",
		"[a]: javascript:x":                           "```\n[a]: javascript:x\n```",
		"```\nnever closed":                           "````\n```\nnever closed\n````",
	} {
		if got := inert(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestRepliesRenderWithoutLiveMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"<script>\nx\n</script>":    `<p class="typed">&lt;script&gt;` + "\nx\n" + `&lt;/script&gt;</p>`,
		"a <b onclick=x>":           `<p>a &lt;b onclick=x&gt;</p>`,
		"![a](http://x.test/a)":     `<p><a rel="noreferrer" href="http://x.test/a">[image: a]</a></p>`,
		"[a](JavaScript:x)":         `<p>a <span class="address">(JavaScript:x)</span></p>`,
		"<javascript:x>":            `<p>javascript:x</p>`,
		`[a](<http://x.test/"a=b>)`: `<p><a rel="noreferrer" href="http://x.test/&#34;a=b">a</a></p>`,
	} {
		if got, err := render(text); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%q became %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestATableThatWouldFillMemoryIsShownAsTyped(t *testing.T) {
	table := strings.Repeat("<a>|", 2000) + "\n" + strings.Repeat("-|", 2000) + strings.Repeat("\nx", 20000)
	if got := inert(table); got != "```\n"+table+"\n```" {
		t.Errorf("in Markdown it starts %.40q", got)
	}
	if got, err := render(table); err != nil || !strings.HasPrefix(string(got), `<p class="typed">&lt;a&gt;|`) {
		t.Errorf("in HTML it starts %.40q (%v)", got, err)
	}
}
