package config

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"skein/internal/osenv"
	"skein/internal/safefile"
)

// SetEditor changes the editor in the settings, and leaves every other line as it is.
func SetEditor(env osenv.Env, command string) error {
	path := Path(env)
	if target, err := filepath.EvalSymlinks(path); err == nil { // it may be a link into a repository of dotfiles
		path = target
	}
	data, err := read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	line, err := toml.Marshal(map[string]string{"editor": command})
	if err != nil {
		return err
	}
	start, end := 0, 0 // a key of the top level must come before any table
	var parser unstable.Parser
	for parser.Reset(data); parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue; {
		setting := parser.Expression()
		if key := setting.Key(); key.Next() && string(key.Node().Data) == "editor" {
			value := setting.Value().Raw
			start, end, line = int(key.Node().Raw.Offset), int(value.Offset+value.Length), bytes.TrimSpace(line)
		}
	}
	return safefile.ReplaceDurably(path, slices.Concat(data[:start], line, data[end:]))
}
