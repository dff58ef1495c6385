package harness

import (
	"slices"
	"strings"
	"unicode"

	"skein/internal/redact"
)

// Flags names some of a CLI's flags, by how many values they take.
type Flags struct{ Switches, Single, Lists []string }

// Configurable is a harness with flags that set a launch up, and mean the same when its session is resumed. Those that
// give a prompt, choose a session or take a secret are not among them, nor are the model and mode that a session records.
type Configurable interface{ StandingFlags() Flags }

// Standing returns the arguments that can be stored and passed again, and the names of the flags that cannot.
// A word that belongs to no flag is a prompt, and is in neither.
func Standing(h Harness, args []string) (kept, left []string) {
	var flags Flags
	if configurable, ok := h.(Configurable); ok {
		flags = configurable.StandingFlags()
	}
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	for i, arg := range args {
		if arg == "--" {
			break
		} else if !isFlag(arg) {
			continue
		}
		name, value, inline := strings.Cut(arg, "=")
		values := args[i+1:]
		if next := slices.IndexFunc(values, isFlag); next >= 0 {
			values = values[:next]
		}
		switch {
		case !slices.Contains(slices.Concat(flags.Switches, flags.Single, flags.Lists), name):
			left = append(left, bareName(name))
			continue
		case inline, slices.Contains(flags.Switches, name):
			values = nil
		case len(values) == 0: // its value starts with a dash
			left = append(left, name)
			continue
		case slices.Contains(flags.Single, name):
			values = values[:1]
		}
		if mayHoldSecret(value) || slices.ContainsFunc(values, mayHoldSecret) {
			left = append(left, name)
		} else {
			kept = append(append(kept, arg), values...)
		}
	}
	slices.Sort(left)
	return kept, slices.Compact(left)
}

// bareName drops the value that a short flag may have attached, and any text that only starts like a flag.
func bareName(flag string) string {
	if !strings.HasPrefix(flag, "--") {
		flag = flag[:min(len(flag), 2)]
	}
	if end := strings.IndexFunc(flag, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) }); end >= 0 {
		return flag[:end] + "…"
	}
	return flag
}

// mayHoldSecret goes beyond known shapes, since inline settings hand servers variables and headers of any name.
func mayHoldSecret(value string) bool {
	setting, _, assigns := strings.Cut(strings.ToLower(value), "=")
	telling := func(word string) bool { return strings.Contains(setting, word) }
	return redact.Mask(value) != value || strings.Contains(value, "{") ||
		assigns && slices.ContainsFunc([]string{"env", "header", "args", "url", "key", "token", "secret", "password"}, telling)
}
