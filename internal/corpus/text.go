package corpus

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// dice is a seeded source of ids and sizes.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

func (d dice) from(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[d.IntN(len(alphabet))]
	}
	return string(b)
}

func (d dice) hex(n int) string { return d.from("0123456789abcdef", n) }

func (d dice) uuid() string {
	return d.hex(8) + "-" + d.hex(4) + "-4" + d.hex(3) + "-a" + d.hex(3) + "-" + d.hex(12)
}

// uuidAt is a version 7 UUID, which begins with the time.
func (d dice) uuidAt(t time.Time) string {
	ms := t.UnixMilli()
	return fmt.Sprintf("%08x-%04x-7%s-a%s-%s", ms>>16, ms&0xffff, d.hex(3), d.hex(3), d.hex(12))
}

// size is log-normal, as the sizes in real stores are: most are near the median and a few are huge.
func (d dice) size(median, most int) int {
	return max(1, min(most, int(float64(median)*math.Exp(1.1*d.NormFloat64()))))
}

func (d dice) signature() string {
	return base64.StdEncoding.EncodeToString([]byte(d.from(alphanumeric, d.size(300, 4000))))
}

// word is pronounceable and, out of 70⁶, as good as unique.
func (d dice) word() (word string) {
	for range 6 {
		word += d.from("bdfgklmnprstvz", 1) + d.from("aeiou", 1)
	}
	return word
}

func (d dice) hanWord() (word string) {
	for range 4 {
		word += string(rune(0x4e00 + d.IntN(0x5000)))
	}
	return word
}

// secret returns a credential and a line that holds it.
func (d dice) secret() (secret, line string) {
	shapes := []struct{ before, prefix, after string }{
		{"ANTHROPIC_API_KEY=", "sk-" + "ant-api03-", ""},
		{"remote: rejected ", "gh" + "p_", ""},
		{"posting with ", "xox" + "b-", ""},
		{"Authorization: Bearer ", "", ""},
		{"postgres://app:", "", "@db/shop"},
		{`{"password": "`, "", `"}`},
	}
	shape := shapes[d.IntN(len(shapes))]
	secret = shape.prefix + d.from(alphanumeric, 36)
	return secret, shape.before + secret + shape.after
}

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

type source struct{ name, text string }

// An author composes conversations and keeps the truth about them.
type author struct {
	dice
	sources []source
	prose   []string // lines of comments, in order
	truth   Truth
}

// newAuthor reads about as many source files as will be quoted, so that a small corpus is quick to make.
func newAuthor(seed uint64, quotes int) (*author, error) {
	out, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("find the Go sources: %w", err)
	}
	root := os.DirFS(filepath.Join(strings.TrimSpace(string(out)), "src"))
	var names []string
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(name, ".go") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the Go sources: %w", err)
	}
	a := &author{dice: newDice(seed)}
	for i := 0; i < len(names); i += 1 + len(names)/max(quotes, 200) {
		text, err := fs.ReadFile(root, names[i])
		if err != nil {
			return nil, err
		}
		if len(text) > 2000 && len(text) < 90_000 {
			a.learn(source{names[i], string(text)})
		}
	}
	if len(a.prose) == 0 {
		return nil, fmt.Errorf("no Go sources in %s", root)
	}
	return a, nil
}

func (a *author) learn(s source) {
	a.sources = append(a.sources, s)
	for line := range strings.Lines(s.text[200:]) { // past the copyright notice
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// ")
		if ok && len(comment) > 42 && (comment[0]|0x20)-'a' < 26 {
			a.prose = append(a.prose, comment)
		}
	}
}

// say returns running text of about the given number of lines.
func (a *author) say(lines int) string {
	rest := a.prose[a.IntN(len(a.prose)):]
	return strings.Join(rest[:min(len(rest), a.size(lines, 60))], " ")
}

// quote returns at most length bytes of the source, from the start of a line.
func (a *author) quote(s source, length int) string {
	text := s.text[a.IntN(max(1, len(s.text)-length)):]
	text = text[strings.IndexByte(text, '\n')+1:]
	return strings.ToValidUTF8(text[:min(len(text), length)], "")
}

func (a *author) sayInCJK() string {
	return pick(a.dice, "请检查为什么发票总额少了一分钱", "重试之后连接池还是满的，先看日志", "キャッシュを消してからテストをもう一度実行してください",
		"設定ファイルの読み込みが遅い原因を調べて", "배포 전에 마이그레이션을 확인해 주세요")
}
