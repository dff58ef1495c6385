package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"skein/internal/corpus"
)

// A bench is a corpus, a skein binary and the places where that binary may write.
type bench struct {
	options
	ctx       context.Context
	scratch   string
	generated bool // the corpus is this run's own
	truth     *corpus.Truth
	stores    []string
	before    usage // of the stores, before skein first ran

	user    *user                    // has the corpus alone
	growing func() (*growing, error) // has the big session too
}

func newBench(ctx context.Context, o options, scratch string, progress io.Writer) (b *bench, err error) {
	b = &bench{options: o, ctx: ctx, scratch: scratch, generated: o.home == ""}
	if b.skein == "" {
		b.skein = filepath.Join(scratch, "skein")
		build := exec.CommandContext(ctx, "go", "build", "-o", b.skein, "skein/cmd/skein")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), progress
		if err := build.Run(); err != nil {
			return nil, fmt.Errorf("build skein: %w", err)
		}
	}
	if b.skein, err = install(b.skein, scratch); err != nil {
		return nil, err
	}
	if b.home, err = filepath.Abs(cmp.Or(o.home, o.keep, filepath.Join(scratch, "home"))); err != nil {
		return nil, err
	}
	if o.home != "" {
		b.truth, err = corpus.ReadTruth(b.home)
	} else {
		fmt.Fprintln(progress, "generating", o.corpus.Sessions, "sessions …")
		b.truth, err = corpus.Generate(b.home, o.corpus)
	}
	if err != nil {
		return nil, fmt.Errorf("corpus: %w", err)
	}
	// A corpus holds nothing but its stores, which are all hidden folders, and its truth.
	entries, err := os.ReadDir(b.home)
	for _, entry := range entries {
		if entry.IsDir() && entry.Name()[0] == '.' {
			b.stores = append(b.stores, filepath.Join(b.home, entry.Name()))
		}
	}
	if err != nil || len(b.stores) == 0 || len(b.truth.Sessions) == 0 || len(b.truth.Needles) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s holds no corpus", b.home))
	}
	if b.before, err = diskUsage(b.stores...); err != nil {
		return nil, err
	}
	b.growing = sync.OnceValues(b.newGrowing)
	b.user, err = b.newUser("user")
	return b, err
}

// install copies the binary, as a package manager does. The linker leaves
// its output cached in small pages, which slow every start.
func install(built, scratch string) (string, error) {
	path := filepath.Join(scratch, "bin", "skein")
	data, err := os.ReadFile(built)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, data, 0o700)
}

func (b *bench) checkUntouched() error {
	after, err := diskUsage(b.stores...)
	if err == nil && after != b.before {
		return errors.New("the stores changed during the benchmark")
	}
	return err
}

// usage sums up folders.
type usage struct {
	bytes       int64
	fingerprint uint64 // of the files' names, sizes and times
}

func diskUsage(dirs ...string) (u usage, err error) {
	hash := fnv.New64a()
	for _, dir := range dirs {
		err = errors.Join(err, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			info, err := entry.Info()
			if err == nil {
				u.bytes += info.Size()
				fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
			}
			return err
		}))
	}
	u.fingerprint = hash.Sum64()
	return u, err
}

// A user runs skein on the corpus with a cache, data and settings of their own, and nothing else in the environment.
type user struct {
	*bench
	cache, config string
	env           []string
}

func (b *bench) newUser(name string) (*user, error) {
	dir := filepath.Join(b.scratch, name)
	u := &user{bench: b, cache: filepath.Join(dir, "cache"), config: filepath.Join(dir, "config")}
	data := filepath.Join(dir, "data")
	u.env = []string{"HOME=" + b.home, "XDG_CACHE_HOME=" + u.cache, "XDG_CONFIG_HOME=" + u.config, "XDG_DATA_HOME=" + data}
	// OpenCode's store moves with XDG_DATA_HOME.
	return u, errors.Join(os.MkdirAll(data, 0o700), os.MkdirAll(filepath.Join(u.config, "skein"), 0o700),
		os.Symlink(filepath.Join(b.home, ".local", "share", "opencode"), filepath.Join(data, "opencode")))
}

func (u *user) run(args ...string) (process, error) {
	return u.launch(u.env, append([]string{u.skein}, args...)...)
}

func (u *user) dropCache() error { return os.RemoveAll(u.cache) }

// growing is a user with one more store, outside the corpus, that holds a big session.
type growing struct {
	*user
	session *corpus.Growing
}

func (b *bench) newGrowing() (*growing, error) {
	u, root, err := b.newUserWithStore("growing")
	if err != nil {
		return nil, err
	}
	session, err := corpus.NewGrowing(root, b.corpus.Seed, b.bigSession*megabyte)
	return &growing{u, session}, err
}

// newUserWithStore makes a user with one more store of Claude Code's, which is empty, and returns its root.
func (b *bench) newUserWithStore(name string) (u *user, root string, err error) {
	if root, err = os.MkdirTemp(b.scratch, name); err != nil {
		return nil, "", err
	}
	if u, err = b.newUser(filepath.Base(root) + "-user"); err != nil {
		return nil, "", err
	}
	return u, root, os.WriteFile(filepath.Join(u.config, "skein", "config.toml"), fmt.Appendf(nil, "[roots]\nclaude = [%q]\n", root), 0o600)
}
