// Package equip is what the harnesses share in equipping a launch: editing a command
// that is already made, and merging settings with the person's own.
package equip

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/osenv"
)

// CommitCommands are what Equipment.Commit allows. None of them writes to a path that an argument names.
func CommitCommands() []string { return []string{"git add", "git commit", "git merge", "git status"} }

// Flags returns a command's arguments, without its prompt.
func Flags(c *harness.Command) []string {
	if end := slices.Index(c.Argv, "--"); end >= 0 {
		return c.Argv[1:end]
	}
	return c.Argv[1:]
}

// Passes reports whether a command has one of the flags.
func Passes(c *harness.Command, flags ...string) bool {
	return harness.Options{Args: Flags(c)}.Passes(flags...)
}

// Take removes a flag that a CLI reads only once, and returns its last value, to be merged with skein's.
func Take(c *harness.Command, names ...string) (value string) {
	for i := 1; i <= len(Flags(c)); {
		switch name, inline, isInline := strings.Cut(c.Argv[i], "="); {
		case !slices.Contains(names, name):
			i++
		case isInline:
			value, c.Argv = inline, slices.Delete(c.Argv, i, i+1)
		case i < len(Flags(c)):
			value = c.Argv[i+1]
			c.Argv = slices.Delete(c.Argv, i, i+2)
		default:
			return value
		}
	}
	return value
}

// Env returns the environment that a command will run in.
func Env(c *harness.Command, kit harness.Kit) osenv.Env {
	env := kit.Env.With(c.Set, c.Unset)
	env.Dir = cmp.Or(c.Dir, env.Dir)
	return env
}

// Lend sets a variable for this CLI alone: a skein that it starts sees the person's value again.
func Lend(c *harness.Command, kit harness.Kit, name, value string) {
	c.Unset = slices.DeleteFunc(c.Unset, func(unset string) bool { return unset == name })
	c.Set = osenv.Env{Vars: c.Set}.With(kit.Env.Lend(name, value), nil).Vars
}

// Variables names the variables of a launch, for CLIs that give a server only those that its entry names.
// The server starts other agents, which need their credentials.
func Variables(c *harness.Command, kit harness.Kit) []string {
	names := []string{"TMUX", "TMUX_PANE"} // a new pane has them, though its opener may not
	for _, pair := range Env(c, kit).Vars {
		name, _, _ := strings.Cut(pair, "=")
		odd := func(r rune) bool {
			return r != '_' && (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z')
		}
		if name != "" && !strings.ContainsFunc(name, odd) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// JSON spells plain data on one line, escaping no more than it must.
func JSON(data any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(data) // plain data always has a JSON form
	return bytes.TrimSpace(text.Bytes())
}

// Merge adds to the person's settings, which may be empty or hold comments. Objects are
// merged, lists are joined, and keys keep their order, which is that of precedence in some CLIs.
func Merge(what string, own []byte, added any) ([]byte, error) {
	if own = bytes.TrimSpace(decode.Plain(own)); len(own) == 0 {
		return JSON(added), nil
	}
	settings, err := fastjson.ParseBytes(own)
	if err != nil || settings.Type() != fastjson.TypeObject {
		return nil, fmt.Errorf("%s is not a JSON object; repair it", what) // the parser's error would quote it
	}
	return merge(settings, fastjson.MustParseBytes(JSON(added))).MarshalTo(nil), nil
}

func merge(own, added *fastjson.Value) *fastjson.Value {
	switch {
	case own == nil || own.Type() != added.Type():
		return added
	case added.Type() == fastjson.TypeObject:
		added.GetObject().Visit(func(key []byte, value *fastjson.Value) { own.Set(string(key), merge(own.Get(string(key)), value)) })
	case added.Type() == fastjson.TypeArray:
		for _, item := range added.GetArray() {
			own.SetArrayItem(len(own.GetArray()), item)
		}
	default:
		return added
	}
	return own
}
