package main

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/valyala/fastjson"
)

// jsonCommand is "json PATH WANT [PATH WANT]...", which checks fields of the
// last standard output. A path is like 0.resume.argv.1, and its last step may
// be "#" for an array's length. Strings are compared bare, the rest as JSON.
func jsonCommand(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) == 0 || len(args)%2 != 0 {
		ts.Fatalf("usage: json PATH WANT [PATH WANT]...")
	}
	root, err := fastjson.Parse(ts.ReadFile("stdout"))
	ts.Check(err)
	for ; len(args) > 0; args = args[2:] {
		path, want := args[0], args[1]
		got, ok := field(root, strings.Split(path, "."))
		if !ok {
			ts.Fatalf("there is no %s", path)
		}
		if (got == want) == negated {
			ts.Fatalf("%s is %q; compared with %q", path, got, want)
		}
	}
}

func field(root *fastjson.Value, steps []string) (text string, ok bool) {
	if last := len(steps) - 1; steps[last] == "#" {
		array := root.Get(steps[:last]...)
		return strconv.Itoa(len(array.GetArray())), array != nil && array.Type() == fastjson.TypeArray
	}
	switch value := root.Get(steps...); {
	case value == nil:
		return "", false
	case value.Type() == fastjson.TypeString:
		return string(value.GetStringBytes()), true
	default:
		return value.String(), true
	}
}
