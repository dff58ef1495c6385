package corpus

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"
)

// A twist is something that happened to a conversation besides growing.
type twist int

const (
	plain twist = iota
	forked
	rewound
	compacted
	delegated
)

// A chat is a conversation in no particular format.
type chat struct {
	Session
	serial        int // counts the harness's chats; a format with variants chooses by it
	branch, title string
	start         time.Time
	turns         []turn
	parent        *chat
	inherited     int // how many of the turns are the parent's

	// Left by a writer for the chat's fork.
	file string
	ends []codexBase // where each turn ends
}

// A turn fixes its own time and ids, so that a fork's copy of it repeats them as real copies do.
type turn struct {
	at            time.Time
	seed          uint64
	prompt, reply string
	steps         []step

	summary   string // of a compaction just before this turn
	abandoned *turn  // tried in this turn's place, then rewound
	subagent  *turn  // run during this turn
}

type tool int

const (
	read tool = iota
	edit
	shell
)

// A step is one model request: a remark, a tool call and its result.
type step struct {
	tool                tool
	remark, signature   string
	path, input, output string // the input is a command or a file's new text
}

func randomID(a *author, _ *chat) string { return a.uuid() }

func clockID(a *author, c *chat) string { return a.uuidAt(c.start) }

func (a *author) step(cwd string) step {
	file := pick(a.dice, a.sources...)
	s := step{tool: pick(a.dice, read, read, edit, shell, shell), signature: a.signature(), path: cwd + "/" + file.name}
	if a.IntN(2) == 0 {
		s.remark = a.say(1)
	}
	switch s.tool {
	case read:
		s.output = a.quote(file, a.size(2600, 60_000))
	case edit:
		s.input, s.output = a.quote(file, a.size(1200, 20_000)), "Wrote "+file.name+"."
	case shell:
		s.input = fmt.Sprintf("go test -run Test%d ./%s && git log --oneline", a.IntN(900), path.Dir(file.name))
		lines := []string{a.quote(file, a.size(1300, 30_000))}
		for range a.size(5, 200) {
			lines = append(lines, a.hex(7)+" "+pick(a.dice, a.prose...))
		}
		s.output = strings.Join(lines, "\n")
	}
	return s
}

func (a *author) turn(cwd string, at time.Time, steps int) turn {
	t := turn{at: at, seed: a.Uint64(), prompt: a.say(2), reply: a.say(8)}
	for range steps {
		t.steps = append(t.steps, a.step(cwd))
	}
	return t
}

// end is later than every record of the turn, and leaves room for a twist before the next.
func (t *turn) end() time.Time { return t.at.Add(time.Duration(len(t.steps)+20) * 10 * tick) }

// extend adds turns with the given number of steps in all.
func (a *author) extend(c *chat, steps int) {
	for steps > 0 {
		at := c.start.Add(time.Minute)
		if len(c.turns) > c.inherited {
			at = c.turns[len(c.turns)-1].end()
		}
		n := min(steps, a.size(5, 80))
		c.turns = append(c.turns, a.turn(c.CWD, at, n))
		steps -= n
	}
}

// newest is the latest time at which a chat can start.
func newest() time.Time { return time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC) }

func (a *author) newChat(f format, serial int) *chat {
	c := &chat{serial: serial, branch: pick(a.dice, "main", "main", "fix/"+a.hex(4))}
	c.start = newest().Add(-time.Duration(a.IntN(180*86_400)) * time.Second)
	project := int(math.Mod(math.Pow(1-a.Float64(), -1/0.6), 80)) // a few projects have most sessions
	c.Harness, c.CWD, c.ID = f.harness, fmt.Sprintf("/home/dev/work/project-%d", project), f.newID(a, c)
	words := strings.Fields(a.say(1))
	c.title = strings.Join(words[:min(len(words), 5)], " ")
	return c
}

func (a *author) chat(f format, serial int, twist twist, steps int) *chat {
	c := a.newChat(f, serial)
	a.extend(c, steps)
	if twist != plain && len(c.turns) == 1 {
		a.extend(c, 1)
	}
	a.plant(c)
	if twist == plain || twist == forked {
		return c
	}
	t := &c.turns[1+a.IntN(len(c.turns)-1)]
	aside := a.turn(c.CWD, t.at.Add(-60*tick), 2)
	switch twist {
	case compacted:
		t.summary = a.say(8)
	case rewound:
		aside.reply += " " + a.needle(c, "abandoned", a.word())
		t.abandoned = &aside
	case delegated:
		aside.at = t.at.Add(10 * tick)
		aside.reply += " " + a.needle(c, "subagent", a.word())
		t.subagent = &aside
	}
	return c
}

func (a *author) fork(f format, parent *chat) *chat {
	c := *parent
	c.parent, c.Parent, c.inherited = parent, parent.ID, 1+a.IntN(len(parent.turns))
	c.start = parent.turns[len(parent.turns)-1].end()
	c.ID, c.turns, c.ends = f.newID(a, &c), slices.Clone(parent.turns[:c.inherited]), nil
	a.extend(&c, a.size(len(parent.turns[0].steps), 80))
	a.plant(&c)
	return &c
}

func (a *author) needle(c *chat, place, word string) string {
	a.truth.Needles = append(a.truth.Needles, Needle{word, place, c.Harness, c.ID})
	return word
}

// plant hides a word in the chat's own turns, in some chats a secret too, and records the chat.
func (a *author) plant(c *chat) {
	n := len(a.truth.Sessions)
	c.Prompts = len(c.turns)
	a.truth.Sessions = append(a.truth.Sessions, c.Session)
	t := &c.turns[c.inherited+a.IntN(len(c.turns)-c.inherited)]
	s := &t.steps[a.IntN(len(t.steps))]
	switch {
	case n%20 == 4:
		t.prompt = a.sayInCJK() + a.needle(c, "prompt", a.hanWord()) + a.sayInCJK()
	case n%4 == 0:
		t.prompt += " " + a.needle(c, "prompt", a.word())
	case n%4 == 1:
		t.reply += " " + a.needle(c, "reply", a.word())
	case n%4 == 2:
		s.tool, s.input = shell, "./deploy.sh --target "+a.needle(c, "command", a.word())
	default:
		if s.tool == edit { // some CLIs keep no output of an edit
			s.tool, s.input = shell, "make"
		}
		half := strings.LastIndexByte(s.output[:len(s.output)/2], '\n') + 1
		s.output = s.output[:half] + "error: " + a.needle(c, "output", a.word()) + " failed\n" + s.output[half:]
	}
	if n%10 == 5 {
		secret, line := a.secret()
		place := pick(a.dice, "prompt", "output")
		if place == "prompt" {
			t.prompt = "Try " + line + " now. " + t.prompt
		} else {
			s.output += "\n" + line
		}
		a.truth.Secrets = append(a.truth.Secrets, Needle{secret, place, c.Harness, c.ID})
	}
}
