package osenv

import (
	"hash/fnv"
	"strconv"
	"strings"
)

// A variable that skein set for one CLI is inherited by all that the CLI starts, skein included.
// SKEIN_WAS_<name> holds a hash of the value that was set, a space, and the person's own.
const wasPrefix = "SKEIN_WAS_"

// Lend returns the NAME=value pairs that give a variable another value in a way that Own can undo.
func (e Env) Lend(name, value string) []string {
	return []string{name + "=" + value, wasPrefix + name + "=" + digest(value) + " " + e.Get(name)}
}

// Own returns the environment as the person had it. A variable that has changed since it was lent stays.
func (e Env) Own() Env {
	var set, unset []string
	for _, pair := range e.Vars {
		if rest, lent := strings.CutPrefix(pair, wasPrefix); lent {
			name, record, _ := strings.Cut(rest, "=")
			unset = append(unset, wasPrefix+name)
			switch hash, own, _ := strings.Cut(record, " "); {
			case hash != digest(e.Get(name)):
			case own == "":
				unset = append(unset, name)
			default:
				set = append(set, name+"="+own)
			}
		}
	}
	if unset == nil {
		return e
	}
	return e.With(set, unset)
}

func digest(value string) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(value))
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}
