package session

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"
)

// A recorded path may come from another system, so these functions treat paths
// as text and never consult the local one's rules.

// isWindowsPath recognises a drive letter or a UNC share.
func isWindowsPath(p string) bool {
	return len(p) >= 2 && (p[1] == ':' && p[0]|0x20 >= 'a' && p[0]|0x20 <= 'z' || p[:2] == `\\`)
}

// IsAbs reports whether a recorded path is absolute on the system that wrote it.
func IsAbs(p string) bool { return strings.HasPrefix(p, "/") || isWindowsPath(p) }

// FolderName returns the last element of a recorded path.
func FolderName(p string) string {
	separators := "/"
	if isWindowsPath(p) {
		separators = `/\`
	}
	trimmed := strings.TrimRight(p, separators)
	if trimmed == "" {
		return p
	}
	return trimmed[strings.LastIndexAny(trimmed, separators)+1:]
}

// JoinPath resolves a recorded path against a session's folder.
func JoinPath(dir, p string) string {
	switch {
	case dir == "" || IsAbs(p):
		return p
	case isWindowsPath(dir):
		return strings.TrimRight(dir, `/\`) + `\` + strings.ReplaceAll(path.Clean(p), "/", `\`)
	}
	return path.Join(dir, p)
}

// Comparable spells a path so that equal places compare equal.
func Comparable(p string) string {
	if isWindowsPath(p) {
		p = strings.ToLower(strings.ReplaceAll(p, `\`, "/"))
	}
	return strings.TrimRight(p, "/")
}

// Within reports whether p is dir or lies below it.
func Within(p, dir string) bool {
	rest, ok := strings.CutPrefix(Comparable(p), Comparable(dir))
	return ok && p != "" && (rest == "" || rest[0] == '/')
}

// FolderHash is the SHA-256 by which some stores name a folder.
func FolderHash(p string) string {
	sum := sha256.Sum256([]byte(p))
	return hex.EncodeToString(sum[:])
}
