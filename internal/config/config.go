// Package config reads skein's optional settings.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skein/internal/harness/all"
	"skein/internal/osenv"
)

// Config is config.toml. Tables that go by harness are keyed by its long name.
type Config struct {
	// Editor is the command that opens a folder.
	Editor string `toml:"editor"`
	// Roots are further stores to read, such as another account's or a backup.
	Roots map[string][]string `toml:"roots"`
	// Args are passed to a harness at every launch.
	Args map[string][]string `toml:"args"`
	// Unrestricted are the harnesses that may run with all permissions when they cannot honour an inherited level.
	Unrestricted []string        `toml:"unrestricted"`
	Group        Group           `toml:"group"`
	Roles        map[string]Role `toml:"roles"`
	// Hosts are the machines of --all-hosts, as ssh names them.
	Hosts []string `toml:"hosts"`
	// HostCommands are the shell commands that run skein, by host, where it is not on PATH.
	HostCommands map[string]string `toml:"host_commands"`
	// HostTimeout is how many seconds a host has to answer.
	HostTimeout float64 `toml:"host_timeout"`
}

// Path returns where the settings are read from.
func Path(env osenv.Env) string { return filepath.Join(env.ConfigDir(), "config.toml") }

// Load reads the settings. A missing file gives the defaults.
func Load(env osenv.Env) (Config, error) {
	config := Config{Group: DefaultGroup(), HostTimeout: defaultHostTimeout}
	path := Path(env)
	data, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil
	} else if err != nil {
		return config, err
	}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&config); err != nil {
		return config, located(path, err)
	}
	for _, table := range []*map[string][]string{&config.Roots, &config.Args} {
		if key, err := byLongName(table); err != nil {
			return config, fmt.Errorf("%s:%d: %w", path, lineOf(data, key), err)
		}
	}
	for i, name := range config.Unrestricted {
		h, err := all.Find(name)
		if err != nil {
			return config, fmt.Errorf("%s:%d: %w", path, lineOf(data, "unrestricted"), err)
		}
		config.Unrestricted[i] = h.Info().Name
	}
	if key, err := config.checkGroup(); err != nil {
		return config, fmt.Errorf("%s:%d: %w", path, lineOf(data, key), err)
	}
	if key, err := config.checkHosts(); err != nil {
		return config, fmt.Errorf("%s:%d: %w", path, lineOf(data, key), err)
	}
	relativeToConfig := osenv.Env{Vars: env.Vars, Dir: env.ConfigDir()}
	for name, roots := range config.Roots {
		for i, root := range roots {
			if strings.TrimSpace(root) == "" {
				return config, fmt.Errorf("%s: a root of %s is empty; name a folder or remove it", path, name)
			}
			roots[i] = relativeToConfig.Abs(root)
		}
	}
	return config, nil
}

func read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

func located(path string, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		return fmt.Errorf("%s:%d: there is no setting %q", path, line, strings.Join(strict.Errors[0].Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		reason := strings.TrimPrefix(syntax.Error(), "toml: ")
		if strings.HasSuffix(reason, " []string") {
			reason = `this setting must be a list, as in ["…"]`
		}
		return fmt.Errorf("%s:%d: %s", path, line, reason)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// byLongName re-keys a table, and returns the first key that names no harness.
func byLongName(table *map[string][]string) (string, error) {
	renamed := map[string][]string{}
	for key, values := range *table {
		h, err := all.Find(key)
		if err != nil {
			return key, err
		}
		renamed[h.Info().Name] = append(renamed[h.Info().Name], values...)
	}
	*table = renamed
	return "", nil
}

func lineOf(data []byte, key string) int {
	return 1 + slices.IndexFunc(strings.Split(string(data), "\n"), func(line string) bool {
		name, _, _ := strings.Cut(line, "=")
		return strings.HasSuffix(strings.Trim(name, " \t\"'"), key)
	})
}
