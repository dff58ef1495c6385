// Package osenv holds a process's environment as a value, so that skein can
// reason about another process's stores and tests never depend on the real HOME.
package osenv

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Env is a set of variables and a working directory.
type Env struct {
	Vars []string // NAME=value; the last one of a name wins
	Dir  string
}

// Current returns this process's environment, without what skein lent to an agent that started it.
func Current() Env {
	dir, _ := os.Getwd() // a deleted working directory is no reason to fail a listing
	return Env{Vars: os.Environ(), Dir: dir}.Own()
}

// Get returns a variable's value, or "" when it is unset.
func (e Env) Get(name string) string {
	for _, pair := range slices.Backward(e.Vars) {
		if defines(pair, name) {
			return pair[len(name)+1:]
		}
	}
	return ""
}

// With returns a copy that has the NAME=value pairs of set and none of the names in unset.
func (e Env) With(set, unset []string) Env {
	dropped := slices.Clone(unset)
	for _, pair := range set {
		name, _, _ := strings.Cut(pair, "=")
		dropped = append(dropped, name)
	}
	e.Vars = slices.DeleteFunc(slices.Clone(e.Vars), func(pair string) bool {
		return slices.ContainsFunc(dropped, func(name string) bool { return defines(pair, name) })
	})
	e.Vars = append(e.Vars, set...)
	return e
}

func defines(pair, name string) bool {
	if len(pair) <= len(name) || pair[len(name)] != '=' {
		return false
	}
	return pair[:len(name)] == name || runtime.GOOS == "windows" && strings.EqualFold(pair[:len(name)], name)
}

// Home returns the user's home folder.
func (e Env) Home() string {
	if runtime.GOOS == "windows" {
		return e.Get("USERPROFILE")
	}
	return e.Get("HOME")
}

// Abs expands a leading ~ and resolves a relative path against the working directory.
func (e Env) Abs(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		return filepath.Join(e.Home(), path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.Dir, path)
}

// Path returns the folder that a variable names, or fallback when it is unset.
func (e Env) Path(variable, fallback string) string {
	return e.Abs(cmp.Or(e.Get(variable), fallback))
}

// Tilde abbreviates the home folder in a path.
func (e Env) Tilde(path string) string {
	home := strings.TrimRight(e.Home(), `/\`)
	if rest, ok := strings.CutPrefix(path, home); ok && home != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
		return "~" + rest
	}
	return path
}

// CacheDir is where skein keeps what it can rebuild.
func (e Env) CacheDir() string { return e.xdg("XDG_CACHE_HOME", "~/.cache") }

// DataDir is where skein keeps the user's own data.
func (e Env) DataDir() string { return e.xdg("XDG_DATA_HOME", "~/.local/share") }

// ConfigDir is where skein's settings live.
func (e Env) ConfigDir() string { return e.xdg("XDG_CONFIG_HOME", "~/.config") }

func (e Env) xdg(variable, fallback string) string {
	base := e.Get(variable)
	if !filepath.IsAbs(base) { // the XDG specification makes a relative value invalid
		base = e.Abs(fallback)
	}
	return filepath.Join(base, "skein")
}
