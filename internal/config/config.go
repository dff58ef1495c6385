// Package config reads skein's optional settings.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
	for _, check := range []func() (key string, err error){config.checkPaths, config.checkHarnesses, config.checkGroup, config.checkHosts} {
		if key, err := check(); err != nil {
			return config, fmt.Errorf("%s:%d: %w", path, lineOf(data, key), err)
		}
	}
	relativeToConfig := osenv.Env{Vars: env.Vars, Dir: env.ConfigDir()}
	for _, roots := range config.Roots {
		for i, root := range roots {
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

// checkHarnesses gives each harness its long name, and returns the key of a name that is none.
func (c *Config) checkHarnesses() (string, error) {
	for _, table := range []*map[string][]string{&c.Roots, &c.Args} {
		if key, err := byLongName(table); err != nil {
			return key, err
		}
	}
	for i, name := range c.Unrestricted {
		h, err := all.Find(name)
		if err != nil {
			return "unrestricted", err
		}
		c.Unrestricted[i] = h.Info().Name
	}
	return "", nil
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
