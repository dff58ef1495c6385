package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"skein/internal/corpus"
)

// continuingRows time skein's own share: with --json, the new session is made and its CLI is not started.
func continuingRows() []row {
	var source *continued
	derive := func(name string, compacts bool, args func(*continued) []string) row {
		return row{name, func(b *bench) (_ result, err error) {
			if source == nil {
				if source, err = b.newContinued(); err != nil {
					return result{}, err
				}
			}
			return source.measure(args(source), compacts)
		}}
	}
	return []row{
		derive("`fork` of a 10 MB session", false, func(c *continued) []string { return []string{"fork", c.ID} }),
		derive("`fork` of it at its last prompt, copied by skein", false, func(c *continued) []string { return []string{"fork", c.ID + ":" + c.lastPrompt} }),
		derive("`carry` of it to Codex, masked, with a digest", true, func(c *continued) []string {
			return []string{"carry", c.ID, "--to", "codex", "--no-model"}
		}),
		derive("`carry` of all of it to Codex, masked", false, func(c *continued) []string {
			return []string{"carry", c.ID, "--to", "codex", "--budget", "100000000"}
		}),
	}
}

// continued is a user who has the corpus, a 10 MB session, and stores outside the corpus for what is made from it.
type continued struct {
	*user
	corpus.Session
	lastPrompt string
}

func (b *bench) newContinued() (*continued, error) {
	u, err := b.newUser("continuing")
	if err != nil {
		return nil, err
	}
	root := filepath.Join(b.scratch, "continuing", "claude")
	big, err := corpus.NewGrowing(root, b.corpus.Seed, 10*megabyte)
	if err != nil {
		return nil, err
	}
	u.env = append(u.env, "CODEX_HOME="+filepath.Join(b.scratch, "continuing", "codex"))
	config := fmt.Appendf(nil, "[roots]\n%s = [%q]\ncodex = [%q]\n", big.Harness, root, filepath.Join(b.home, ".codex"))
	if err := os.WriteFile(filepath.Join(u.config, "skein", "config.toml"), config, 0o600); err != nil {
		return nil, err
	}
	c := &continued{user: u, Session: big.Session}
	var entries []struct{ ID, Role string }
	if _, err := c.decode(new(any), "list", "-n", "0"); err != nil { // warms the cache
		return nil, err
	}
	_, err = c.decode(&entries, "log", c.ID)
	for _, entry := range entries {
		if entry.Role == "user" {
			c.lastPrompt = entry.ID
		}
	}
	return c, err
}

func (c *continued) decode(into any, args ...string) (process, error) {
	p, err := c.run(append(args, "--json")...)
	return p, cmp.Or(err, json.Unmarshal(p.stdout, into))
}

func (c *continued) measure(args []string, compacts bool) (result, error) {
	const limit = 100 * time.Millisecond
	var times []time.Duration
	var peak int64
	for range c.runs + 1 {
		var made struct {
			ID      string
			Summary string
			Argv    []string
		}
		p, err := c.decode(&made, slices.Concat(args, []string{"--dir", c.scratch})...)
		switch {
		case err != nil:
		case slices.Contains(made.Argv, "--fork-session"): // the CLI copies it
			err = mentions(p.stdout, "--resume", c.ID)
		case compacts && made.Summary != "digest":
			err = errors.New("the history was not compacted")
		default:
			err = c.checkAndRemove(made.ID, compacts)
		}
		if err != nil {
			return result{}, err
		}
		times, peak = append(times, p.time), max(peak, p.memory)
	}
	took := median(times[1:])
	return result{value: milliseconds(took), target: milliseconds(limit), memory: megabytes(peak), met: took <= limit}, nil
}

func (c *continued) checkAndRemove(id string, compacts bool) error {
	var shown struct {
		reported
		Transcript string
	}
	if _, err := c.decode(&shown, "show", id); err != nil {
		return err
	}
	if shown.Parent != c.ID || shown.Prompts == 0 || !compacts && shown.Prompts != c.Prompts {
		return fmt.Errorf("%+v was made from %+v", shown.session(), c.Session)
	}
	return os.Remove(shown.Transcript)
}
