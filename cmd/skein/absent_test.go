package main

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// absentCommand is "absent DIR WORD...": no file below DIR has any of the words in its name or contents.
func absentCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		text := path
		if err == nil && entry.Type().IsRegular() {
			text += "\n" + ts.ReadFile(path)
		}
		for _, word := range args[1:] {
			if strings.Contains(text, word) {
				ts.Fatalf("%s holds %q", path, word)
			}
		}
		return err
	}))
}
