package opensre

import "github.com/cespare/xxhash/v2"

// memo is what the decoder remembers between lines.
type memo struct {
	flags   uint8
	pending uint8  // stubs whose user message has not come yet
	prompt  uint16 // a hash of the latest prompt
	tip     uint32 // a hash of the id that OpenSRE gives its next entry as a parent
}

const (
	hasHeader    = 1 << iota
	messageFirst // a user message came before its stub
	calledTools  // this turn's calls have records of their own
	commanded    // a slash or shell command came after the latest prompt
	answered     // the latest prompt has its reply
	mirrored     // the latest user message only repeats a command
	announced    // the latest prompt is known only from an intent, which holds its start
)

func unpack(bits uint64) memo {
	return memo{uint8(bits), uint8(bits >> 8), uint16(bits >> 16), uint32(bits >> 32)}
}

func (m *memo) pack() uint64 {
	return uint64(m.flags) | uint64(m.pending)<<8 | uint64(m.prompt)<<16 | uint64(m.tip)<<32
}

func (m *memo) has(flags uint8) bool { return m.flags&flags == flags }

// promptHash goes by the part of a prompt that an intent keeps.
func promptHash(text string) uint16 {
	const kept = 200
	return uint16(hash(text[:min(len(text), kept)]))
}

func hash(text string) uint32 { return uint32(xxhash.Sum64String(text)) }
