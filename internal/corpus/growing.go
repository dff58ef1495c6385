package corpus

import "time"

// A Growing is a Claude Code session that gains turns on request, as one in use does.
type Growing struct {
	Session
	home   home
	author *author
	writer claudeWriter
}

// NewGrowing writes a session of at least size bytes into root, a folder like ~/.claude.
func NewGrowing(root string, seed uint64, size int) (*Growing, error) {
	a, err := newAuthor(^seed, size/5000) // not the seed itself, which would repeat the corpus's ids and words
	if err != nil {
		return nil, err
	}
	formats, err := formats([]string{"claude-code"})
	if err != nil {
		return nil, err
	}
	c := a.newChat(formats[0], 0)
	g := &Growing{Session: c.Session, home: home{dir: root}, author: a}
	g.writer.chat, g.writer.now = c, c.start
	for g.writer.buf.Len() < size {
		g.compose(g.writer.now, "")
	}
	return g, g.flush()
}

// AddTurn appends a turn whose prompt ends in text and then in a new word, which it returns. The turn is later
// than anything in a corpus.
func (g *Growing) AddTurn(text string) (word string, err error) {
	word = g.author.word()
	at := g.writer.now
	if latest := newest().AddDate(0, 1, 0); at.Before(latest) {
		at = latest
	}
	g.compose(at, " "+text+" "+word)
	return word, g.flush()
}

func (g *Growing) compose(at time.Time, promptEnd string) {
	t := g.author.turn(g.CWD, at, 5)
	t.prompt += promptEnd
	g.writer.turn(&t)
	g.Prompts++
}

func (g *Growing) flush() error {
	defer g.writer.buf.Reset()
	return g.writer.save(&g.home, claudeStem(g.writer.chat)+".jsonl")
}
