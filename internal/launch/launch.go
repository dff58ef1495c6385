// Package launch turns a harness's command into a running process.
package launch

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"al.essio.dev/pkg/shellescape"

	"skein/internal/harness"
	"skein/internal/osenv"
)

// ErrNotInstalled reports a program that Find cannot find.
var ErrNotInstalled = errors.New("not installed, or not on PATH")

// Find returns the path of a command's program.
func Find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%s is %w", program, ErrNotInstalled)
	}
	return path, nil
}

// Replace runs a command in this terminal in skein's place. It returns only on
// failure or, on Windows, with the *exec.ExitError of a command that failed.
func Replace(env osenv.Env, command harness.Command) error {
	path, err := Find(command.Argv[0])
	if err != nil {
		return err
	}
	return replace(path, command, environment(env, command).Vars)
}

// environment returns the one that a command runs in.
func environment(env osenv.Env, command harness.Command) osenv.Env {
	env.Dir = command.Dir
	// Some CLIs trust PWD over their real working directory.
	return env.With(append(slices.Clip(command.Set), "PWD="+command.Dir), command.Unset)
}

// ShellLine spells a command for a POSIX shell or, on Windows, for PowerShell.
func ShellLine(command harness.Command) string {
	if runtime.GOOS == "windows" {
		return powerShellLine(command)
	}
	var words []string
	if len(command.Unset)+len(command.Set) > 0 {
		words = append(words, "env")
	}
	for _, name := range command.Unset {
		words = append(words, "-u", name)
	}
	words = append(append(words, command.Set...), command.Argv...)
	for i, word := range words {
		words[i] = quote(word)
	}
	if command.Dir == "" {
		return strings.Join(words, " ")
	}
	return "cd " + quote(command.Dir) + " && " + strings.Join(words, " ")
}

// quote spells controls as escapes, since the line may be shown on a terminal.
func quote(word string) string {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if !strings.ContainsFunc(word, isControl) {
		return shellescape.Quote(word)
	}
	var octal strings.Builder
	for _, b := range []byte(word) {
		if b < 0x80 && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) || b == '/' {
			octal.WriteByte(b)
		} else {
			fmt.Fprintf(&octal, `\%03o`, b)
		}
	}
	return `"$(printf '` + octal.String() + `')"`
}

func powerShellLine(command harness.Command) string {
	// PowerShell also ends a string at a typographic quote.
	doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	quoted := func(word string) string { return "'" + doubled.Replace(word) + "'" }
	line := "Set-Location -ErrorAction Stop -LiteralPath " + quoted(command.Dir) + "; "
	for _, name := range command.Unset {
		line += "$env:" + name + " = $null; "
	}
	for _, pair := range command.Set {
		name, value, _ := strings.Cut(pair, "=")
		line += "$env:" + name + " = " + quoted(value) + "; "
	}
	line += "&"
	for _, word := range command.Argv {
		line += " " + quoted(word)
	}
	return line
}
