package core

import (
	"strconv"
	"strings"

	"skein/internal/catalog"
	"skein/internal/store"
	"skein/internal/term"
)

// DefaultForkName returns what a fork of a session is called if it is given no name.
func (c *Core) DefaultForkName(s *catalog.Session) string {
	name, generation := nameOf(s), 0
	if stem, rest, ok := cutLast(name, " (fork"); ok && rest == ")" {
		name, generation = stem, 1
	} else if n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(rest, " "), ")")); ok && err == nil && n > 0 {
		name, generation = stem, n
	}
	return c.unusedName(name, "fork", generation+1)
}

func (d *derivation) defaultName() string {
	suffix := "compacted"
	switch d.Origin.Kind {
	case store.Fork, store.Branch:
		return d.core.DefaultForkName(d.parent)
	case store.Carry:
		if suffix = "carried"; d.Harness != d.parent.Harness {
			suffix = d.Harness.Info().Program
		}
	}
	name := nameOf(d.parent)
	if stem, _, ok := cutLast(name, " ("); ok && d.parent.NameMinted && Kind(d.parent) != store.Fork && Kind(d.parent) != store.Branch {
		name = stem // or the suffixes of a long-lived conversation would pile up
	}
	return d.core.unusedName(name, suffix, 1)
}

func nameOf(s *catalog.Session) string { return View{}.Called(s) }

// unusedName numbers a suffix, from number up, until no session has the name: it is to serve as a REF.
func (c *Core) unusedName(stem, suffix string, number int) string {
	taken := map[string]bool{}
	for _, record := range c.Stored().Sessions {
		taken[strings.ToLower(record.Name.Text)] = true
	}
	for ; ; number++ {
		numbered := suffix
		if number > 1 {
			numbered += " " + strconv.Itoa(number)
		}
		if name := term.Fit(stem, 60) + " (" + numbered + ")"; !taken[strings.ToLower(name)] {
			return name
		}
	}
}

func cutLast(text, separator string) (before, after string, found bool) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):], true
	}
	return text, "", false
}

// fitName shortens a name but keeps its suffix, which may be all that tells it from its parent's.
func fitName(name string, width int) string {
	stem, suffix, ok := cutLast(name, " (")
	if suffix = " (" + suffix; !ok || !strings.HasSuffix(suffix, ")") || len(suffix) > width/2 || term.Fit(name, width) == name {
		return term.Fit(name, width)
	}
	return term.Fit(stem, width-len(suffix)) + suffix
}
