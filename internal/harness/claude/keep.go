package claude

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/harness/decode"
)

// Files implements harness.Keeper. The folder beside a transcript holds its title and its long
// tool results, and also its subagents, which are sources of their own.
func (Harness) Files(source *harness.Source) []string {
	files, stem := []string{source.Path}, strings.TrimSuffix(source.Path, ".jsonl")
	if isSubagent(source.ID) {
		return append(files, stem+".meta.json")
	}
	_ = filepath.WalkDir(stem, func(path string, entry fs.DirEntry, err error) error { // most sessions have no such folder
		if err == nil && entry.Name() == "subagents" {
			return fs.SkipDir
		} else if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return nil
	})
	return files
}

// Expiry implements harness.Expirer. Claude Code goes by the file's mtime.
func (Harness) Expiry(target harness.Target, _ time.Time) time.Time {
	settings := struct{ CleanupPeriodDays float64 }{30}
	decode.Settings(&settings, filepath.Join(target.Source.Root, "settings.json"))
	info, err := os.Stat(target.Source.Path)
	if err != nil || settings.CleanupPeriodDays > 100*365 {
		return time.Time{}
	}
	return info.ModTime().Add(time.Duration(max(settings.CleanupPeriodDays, 1) * float64(24*time.Hour)))
}
