package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func historyRows() []row {
	walks := func(n float64) target { return target{times: n, yardstick: walk, memory: warmMemory} }
	var kept *bench
	var newest []reported
	// whileKeeping measures a row with keep --all on.
	whileKeeping := func(r row) row {
		return row{r.name, func(b *bench) (_ result, err error) {
			if kept == nil {
				if kept, newest, err = b.keepAll(); err != nil {
					return result{}, err
				}
			}
			return r.measure(kept)
		}}
	}
	return []row{
		timed("`stats`, warm", walks(2), countEverything),
		timed("MCP `search_sessions`, a rare word", walks(2), searchOverMCP),
		whileKeeping(timed("`list -n 20` with `keep --all` on", walks(1.2), func(b *bench, _ int) (process, error) {
			p, err := b.user.run("list", "-n", "20")
			return p, cmp.Or(err, checkRows(p.stdout, newest))
		})),
		whileKeeping(timed("`search`, a rare word, with `keep --all` on", walks(2), func(b *bench, run int) (process, error) {
			return b.user.find(b.needle(run).Word, b.needle(run).ID)
		})),
	}
}

func countEverything(b *bench, _ int) (process, error) {
	p, err := b.user.run("stats", "--json")
	var report struct{ Total struct{ Sessions int } }
	if err = cmp.Or(err, json.Unmarshal(p.stdout, &report)); err == nil && report.Total.Sessions != len(b.truth.Sessions) {
		err = fmt.Errorf("%d of %d sessions are counted", report.Total.Sessions, len(b.truth.Sessions))
	}
	return p, err
}

// searchOverMCP times a new server's first call, from request to answer. A CLI starts its servers long before.
func searchOverMCP(b *bench, run int) (p process, err error) {
	cmd, report, err := b.launcher(b.user.env, b.skein, "mcp", "--everywhere")
	if err != nil {
		return p, err
	}
	server, err := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(b.ctx, &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return p, err
	}
	start := time.Now()
	answer, err := server.CallTool(b.ctx, &sdk.CallToolParams{Name: "search_sessions", Arguments: map[string]string{"query": b.needle(run).Word}})
	took := time.Since(start)
	if err = errors.Join(err, server.Close(), p.read(report)); err != nil {
		return p, err
	}
	p.time = took
	p.stdout, err = json.Marshal(answer)
	return p, cmp.Or(err, mentions(p.stdout, b.needle(run).ID[:idPrefix], b.needle(run).Word))
}

// keepAll returns a bench whose user keeps every session, and its newest twenty. Linking
// a file changes its inode, so a corpus that may only be read is generated again.
func (b *bench) keepAll() (kept *bench, newest []reported, err error) {
	o, scratch := b.options, filepath.Join(b.scratch, "keeping")
	if !b.generated {
		o.home, o.corpus.Sessions = "", len(b.truth.Sessions)
	}
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return nil, nil, err
	}
	if kept, err = newBench(b.ctx, o, scratch, io.Discard); err != nil {
		return nil, nil, err
	}
	held, _, err := kept.user.ask("keep", "--all")
	if err != nil || len(held) == 0 {
		return nil, nil, cmp.Or(err, errors.New("keep --all kept nothing"))
	}
	newest, err = kept.user.listAll()
	return kept, newest[:min(20, len(newest))], err
}
