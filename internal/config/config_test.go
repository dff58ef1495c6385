package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"skein/internal/osenv"
)

func load(t *testing.T, text string) (Config, error) {
	env := osenv.Env{Vars: []string{"XDG_CONFIG_HOME=" + t.TempDir()}}
	if err := os.MkdirAll(filepath.Dir(Path(env)), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(Path(env), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(env)
}

func TestAFileSavedOnWindowsIsRead(t *testing.T) {
	const text = "# café\r\neditor = 'C:\\tools\\é.exe'\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\ufeff" + text, wide} {
		if config, err := load(t, saved); err != nil || config.Editor != `C:\tools\é.exe` {
			t.Errorf("%q gives the editor %q, %v", saved, config.Editor, err)
		}
	}
}

func TestAMistakeSaysWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		`editor = "C:\Users\me\code.exe"`:    "single quotes",
		`editor = "C:\tools\npp.exe"`:        ":1: the editor holds a control character",
		"[roots]\nclaude = [\"D:\\backup\"]": ":2: a root of claude holds a control character",
		"editor = “code”":                    "straight quotes",
		"editor = 3":                         "text in quotes",
		`host_timeout = "5"`:                 "a number, without quotes",
		"[group]\nmax_agents = 'x'":          ":2: this setting must be a whole number",
		`roots = ["a"]`:                      "must be a table",
		"group = 1":                          "must be a table",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}
