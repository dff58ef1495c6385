package reading

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"skein/internal/safetext"
	"skein/internal/session"
	"skein/internal/term"
)

// Argument is a field of a tool call, with its value as a person reads it.
type Argument struct{ Name, Value string }

// Arguments lists the fields of a masked JSON object. Any other value is one argument without a name.
func Arguments(document json.RawMessage) []Argument {
	value, err := fastjson.ParseBytes(document)
	if err != nil {
		return nil
	} else if value.Type() != fastjson.TypeObject {
		return []Argument{{Value: readable(value)}}
	}
	return fields(value)
}

func fields(object *fastjson.Value) (arguments []Argument) {
	object.GetObject().Visit(func(name []byte, field *fastjson.Value) {
		arguments = append(arguments, Argument{safetext.Line(string(name)), readable(field)})
	})
	return arguments
}

// readable unquotes a string, and spells a list of words as a command line and a list of objects as bullets.
func readable(value *fastjson.Value) string {
	items := value.GetArray()
	if value.Type() == fastjson.TypeString {
		return string(value.GetStringBytes())
	} else if len(items) == 0 {
		return value.String()
	}
	words, separator := make([]string, len(items)), " "
	for i, item := range items {
		if words[i] = readable(item); item.Type() == fastjson.TypeObject {
			words[i], separator = "- "+strings.ReplaceAll(spell(fields(item)), "\n", "\n  "), "\n"
		}
	}
	return strings.Join(words, separator)
}

// spell puts each argument under its name.
func spell(arguments []Argument) string {
	lines := make([]string, len(arguments))
	for i, a := range arguments {
		switch {
		case a.Name == "":
			lines[i] = a.Value
		case strings.Contains(a.Value, "\n"):
			lines[i] = a.Name + ":\n  " + strings.ReplaceAll(strings.TrimRight(a.Value, "\n"), "\n", "\n  ")
		default:
			lines[i] = a.Name + ": " + a.Value
		}
	}
	return strings.Join(lines, "\n")
}

// gist says what a call acts on: the files that it edits, else its most telling arguments, else all of them.
func gist(b *Block, dir string) string {
	var parts []string
	for _, file := range b.Files {
		parts = append(parts, relative(file, dir))
	}
	for _, names := range [][]string{
		{"command", "cmd"},
		{"pattern", "query", "url", "file_path", "filePath", "absolute_path", "path", "dir_path"},
		{"subject", "question", "title"},
		{"description"},
	} {
		if len(parts) > 0 {
			break
		}
		for _, a := range b.Arguments {
			if slices.Contains(names, a.Name) {
				parts = append(parts, relative(a.Value, dir))
			}
		}
	}
	if len(parts) == 0 {
		parts = []string{listed(b.Input)}
	}
	const enough = 4096 // for any screen, and it spares folding a whole file
	return safetext.Start(strings.TrimPrefix(cmp.Or(strings.Join(parts, " "), b.Text), "bash -lc "), enough)
}

// listed names the steps of a plan, or the questions, that a call holds as a list of objects.
func listed(input json.RawMessage) string {
	value, err := fastjson.ParseBytes(input)
	if err != nil {
		return ""
	}
	var names []string
	for _, item := range slices.Concat(value.GetArray("todos"), value.GetArray("plan"), value.GetArray("questions")) {
		text := func(field string) string { return string(item.GetStringBytes(field)) }
		names = append(names, cmp.Or(text("question"), text("step"), text("content"), text("description")))
	}
	return term.Dotted(names...)
}

func relative(path, dir string) string {
	if dir == "" || len(path) <= len(dir) || !session.Within(path, dir) {
		return path
	}
	return strings.TrimLeft(path[len(dir):], `/\`)
}
