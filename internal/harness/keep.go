package harness

import "time"

// Keeper is a harness whose sessions are files of their own. Copied to the same
// places below another root, they make a store that Discover can read.
type Keeper interface {
	// Files returns the files that belong to a source, its Path first. Some may not exist.
	Files(source *Source) []string
}

// Rehomer is a Keeper that needs more than a copy of a source's files.
type Rehomer interface {
	// Landmarks returns the small shared files without which Discover would
	// know less of a source: their contents, by path.
	Landmarks(source *Source) map[string]string
	// Rehome returns the place in the store at root, and the contents there, of a deleted
	// file of a session that ran in dir. The CLI must not take it for old and delete it again.
	Rehome(root, dir, relative string, data []byte, now time.Time) (path string, renewed []byte, err error)
}

// Expirer is a harness whose CLI deletes old sessions by itself.
type Expirer interface {
	// Expiry returns the time from which the CLI may delete a session, or zero if its settings say never.
	Expiry(target Target, lastActive time.Time) time.Time
}
