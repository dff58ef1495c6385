package gemini

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skein/internal/harness"
)

// makeHome makes a home with its own settings and GEMINI.md. All else links to the person's: the
// sessions, the sign-in, and the rest of the home folder, against which Gemini resolves "~".
func makeHome(kit harness.Kit, home string, settings []byte) (string, error) {
	root := filepath.Join(home, ".gemini")
	memory, err := readIfThere(filepath.Join(root, "GEMINI.md"))
	if err != nil {
		return "", err
	}
	path, err := kit.Write("home/.gemini/settings.json", settings)
	if err == nil && kit.Briefing != "" {
		_, err = kit.Write("home/.gemini/GEMINI.md", []byte(strings.TrimSpace(string(memory)+"\n\n"+kit.Briefing)))
	}
	privateRoot := filepath.Dir(path)
	private := filepath.Dir(privateRoot)
	return private, errors.Join(err,
		os.MkdirAll(filepath.Join(root, "tmp"), 0o700), // or a first session would go with the launch's folder
		linkEntries(root, privateRoot, "oauth_creds.json", "google_accounts.json"),
		linkEntries(home, private))
}

// linkEntries links each entry of a folder, and some that may come to be, unless the name is taken.
func linkEntries(from, into string, names ...string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if !slices.Contains(names, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		if failed := os.Symlink(filepath.Join(from, name), filepath.Join(into, name)); failed != nil && !errors.Is(failed, fs.ErrExist) {
			return failed
		}
	}
	return err
}

func readIfThere(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
