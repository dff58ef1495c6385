// Package bindings writes the key bindings that skein init prints.
package bindings

import (
	"fmt"
	"slices"
	"strings"
)

// KeyCommand is the hidden subcommand that tmux's bindings run for a pane.
const KeyCommand = "__key"

// binding is a part of a script that the person can decline.
type binding struct{ name, about, code string }

// Targets lists the programs that there are bindings for.
func Targets() []string { return []string{"tmux", "bash", "zsh", "fish"} }

// Names lists a target's bindings.
func Names(target string) (names []string) {
	for _, b := range bindingsFor(target) {
		names = append(names, b.name)
	}
	return names
}

func bindingsFor(target string) []binding {
	switch target {
	case "tmux":
		return tmuxBindings()
	case "bash":
		return bashBindings()
	case "zsh":
		return zshBindings()
	case "fish":
		return fishBindings()
	}
	return nil
}

// Script returns a target's bindings, but for those named in without. It can be loaded more than once.
func Script(target string, without []string) (string, error) {
	names := Names(target)
	if names == nil {
		return "", fmt.Errorf("there are no bindings for %q; use %s", target, strings.Join(Targets(), ", "))
	}
	for _, name := range without {
		if !slices.Contains(names, name) {
			return "", fmt.Errorf("%s has no binding %q; it has %s", target, name, strings.Join(names, ", "))
		}
	}
	var parts []string
	for _, b := range bindingsFor(target) {
		if !slices.Contains(without, b.name) {
			parts = append(parts, "# "+b.about+"\n"+b.code+"\n")
		}
	}
	return strings.Join(parts, "\n"), nil
}
