//go:build !linux

package prefault

func populate([]byte) {}

func preferHugePages([]byte) {}
