package cli

import (
	"context"
	"fmt"
	"strings"

	"skein/internal/catalog"
	"skein/internal/core"
	"skein/internal/peer"
	"skein/internal/search"
	"skein/internal/term"
)

// across prints a listing or a search of several machines. This one's rows come
// first and each host's as it answers, so that no host holds back the rest.
type across struct {
	*app
	core    *core.Core
	options searchOptions
	array   term.JSONStream
	counts  []string
	shown   int
	example string // a host that had rows
}

func (a *app) runAcross(ctx context.Context, options searchOptions) error {
	hosts, err := peer.Hosts(a.options)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := peer.SearchHosts(ctx, hosts, options.SearchOptions)
	c, err := a.open()
	if err != nil {
		return err
	}
	local, err := c.ListOrSearch(ctx, options.SearchOptions)
	if err != nil {
		return err
	}
	p := across{app: a, core: c, options: options, array: term.JSONStream{Streams: a.Streams}}
	local.Warnings = append(c.Warnings(), local.Warnings...)
	err = p.add("", local)
	for i := 0; i < len(hosts) && err == nil; i++ {
		switch answer := <-answers; {
		case ctx.Err() != nil:
			return ctx.Err()
		case answer.Err != nil:
			a.Warn(answer.Err.Error())
		default:
			err = p.add(answer.Host.Name, answer.SearchResult)
		}
	}
	if err != nil {
		return err
	}
	return p.end()
}

func (p *across) isSearch() bool { return p.options.Query != "" }

func (p *across) add(host string, result core.SearchResult) error {
	name, count := hostCell(host).Text, term.Count(int64(len(result.Hits)))
	if result.AtLeast {
		count += " or more"
	} else if len(result.Hits) < result.Total {
		count += " of " + term.Count(int64(result.Total))
	}
	p.counts = append(p.counts, name+": "+count)
	p.hintCorrections(name+": ", result.Corrections)
	defer p.warnAll(result.Warnings)
	if len(result.Hits) == 0 {
		return nil
	}
	if p.shown > 0 && p.OutIsTerminal && !p.options.json && !p.isSearch() {
		fmt.Fprintln(p.Out)
	}
	if p.shown += len(result.Hits); host != "" {
		p.example = host
	}
	return p.print(result)
}

func (p *across) print(result core.SearchResult) error {
	table := sessionTable{core: p.core, long: p.options.long, human: p.OutIsTerminal}
	page := hitPage{app: p.app, query: result.Query, table: table}
	switch view := p.core.View; {
	case p.options.json && p.isSearch():
		return term.AddJSON(&p.array, result.Hits, view.HitJSON)
	case p.options.json:
		return term.AddJSON(&p.array, result.Hits, func(hit search.Hit) core.SessionJSON { return view.JSON(hit.Session) })
	case p.isSearch() && p.OutIsTerminal:
		return page.print(result.Hits)
	case p.isSearch():
		return p.Table(nil, page.rows(result.Hits))
	}
	sessions := make([]*catalog.Session, len(result.Hits))
	for i, hit := range result.Hits {
		sessions[i] = hit.Session
	}
	return table.print(p.Streams, sessions)
}

func (p *across) end() error {
	if p.options.json {
		if err := p.array.End(); err != nil {
			return err
		}
	}
	switch {
	case p.shown == 0 && p.isSearch():
		p.Hint("No session matches.")
		return errNoMatch
	case p.shown == 0:
		p.Hint("No sessions found.")
	case p.OutIsTerminal && !p.options.json && p.example != "":
		if !p.isSearch() { // a hit ends in an empty line of its own
			p.Hint("")
		}
		p.Hint("%s\nNext: skein show ID --host %s · skein resume ID --host %[2]s", strings.Join(p.counts, " · "), p.example)
	case p.OutIsTerminal && !p.options.json, p.options.Limit > 0 && p.isSearch():
		p.Hint("%s", strings.Join(p.counts, " · "))
	}
	return nil
}
