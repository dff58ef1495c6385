package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const backslashHint = `write a Windows path in single quotes, as in 'C:\Tools'`

// located gives the line of a mistake that the decoder found.
func located(path string, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		return fmt.Errorf("%s:%d: there is no setting %q", path, line, strings.Join(strict.Errors[0].Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("%s:%d: %s", path, line, reworded(strings.TrimPrefix(syntax.Error(), "toml: ")))
	}
	return fmt.Errorf("%s: %w", path, err)
}

// reworded says what to write, where the decoder speaks of Go's types and of bytes.
func reworded(reason string) string {
	switch {
	case strings.Contains(reason, " map["), strings.Contains(reason, " of type config."):
		return "this must be a table: its name in [brackets], and its settings on the lines below"
	case strings.HasSuffix(reason, " []string"):
		return `this setting must be a list, as in ["…"]`
	case strings.HasSuffix(reason, " string"):
		return "this setting must be text in quotes"
	case strings.HasSuffix(reason, " int"):
		return "this setting must be a whole number, without quotes"
	case strings.HasSuffix(reason, " float64"):
		return "this setting must be a number, without quotes"
	case strings.Contains(reason, "escape"):
		return reason + "; " + backslashHint
	case strings.HasSuffix(reason, "at start of value"):
		return `no value starts so; put text in straight quotes ("…"), after an ordinary space`
	}
	return reason
}

// checkPaths returns the key of a path that is empty, or in which TOML took a backslash for an escape, as in "C:\tools".
func (c Config) checkPaths() (key string, err error) {
	const escaped = "\b\f\n\r\t\x1b"
	if strings.ContainsAny(strings.TrimSpace(c.Editor), escaped) {
		return "editor", errors.New("the editor holds a control character; " + backslashHint)
	}
	for name, roots := range c.Roots {
		for _, root := range roots {
			if strings.TrimSpace(root) == "" {
				return name, fmt.Errorf("a root of %s is empty; name a folder or remove it", name)
			} else if strings.ContainsAny(root, escaped) {
				return name, fmt.Errorf("a root of %s holds a control character; %s", name, backslashHint)
			}
		}
	}
	return "", nil
}

func lineOf(data []byte, key string) int {
	return 1 + slices.IndexFunc(strings.Split(string(data), "\n"), func(line string) bool {
		name, _, _ := strings.Cut(line, "=")
		return strings.HasSuffix(strings.Trim(name, " \t\"'"), key)
	})
}
