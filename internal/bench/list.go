package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"skein/internal/corpus"
)

func listRows() []row {
	warm := target{times: 1.2, yardstick: walk, memory: warmMemory}
	var verified []reported
	// newest returns the first n sessions of a listing that was checked against the truth, and leaves the cache warm.
	newest := func(b *bench, n int) (_ []reported, err error) {
		if verified == nil {
			verified, err = b.user.listAll()
		}
		return verified[:min(n, len(verified))], err
	}
	list := func(b *bench, u *user, n int, args ...string) (process, error) {
		want, err := newest(b, n)
		if err != nil {
			return process{}, err
		}
		p, err := u.run(append([]string{"list"}, args...)...)
		return p, cmp.Or(err, checkRows(p.stdout, want))
	}
	return []row{
		timed("`list -n 20`, warm", warm, func(b *bench, _ int) (process, error) {
			return list(b, b.user, 20, "-n", "20")
		}),
		timed("`list` of everything into a pipe, warm", warm, func(b *bench, _ int) (process, error) {
			return list(b, b.user, len(b.truth.Sessions))
		}),
		timed("`show ID`, warm", warm, func(b *bench, run int) (process, error) {
			s := b.session(run)
			p, err := b.user.run("show", s.ID)
			return p, cmp.Or(err, mentions(p.stdout, s.ID, s.CWD))
		}),
		timed("`resume --print ID`, warm", warm, func(b *bench, run int) (process, error) {
			// A corpus's folders do not exist, and not every harness can go on in another. The first session's can.
			movable := slices.DeleteFunc(slices.Clone(b.truth.Sessions), func(s corpus.Session) bool {
				return s.Harness != b.truth.Sessions[0].Harness
			})
			s := spread(movable, run)
			p, err := b.user.run("resume", "--print", s.ID, "--dir", b.scratch)
			return p, cmp.Or(err, mentions(p.stdout, s.ID, b.scratch))
		}),
		timed("completion of `resume`, warm", warm, func(b *bench, _ int) (process, error) {
			want, err := newest(b, 1)
			if err != nil {
				return process{}, err
			}
			p, err := b.user.run("__complete", "resume", "")
			return p, cmp.Or(err, mentions(p.stdout, want[0].ID[:idPrefix]))
		}),
		timed("first `list -n 20`, no cache", target{times: 1, yardstick: scan, memory: warmMemory}, func(b *bench, run int) (process, error) {
			u, err := b.newUser(fmt.Sprint("first-list-", run))
			if err != nil {
				return process{}, err
			}
			return list(b, u, 20, "-n", "20")
		}),
		timed("`list` after the big session grew by a turn", target{times: 3, yardstick: walk, memory: warmMemory}, listAfterGrowth),
	}
}

// listAll returns every session, having checked them against the truth and their order against their times.
func (u *user) listAll() ([]reported, error) {
	all, _, err := u.ask("list", "-n", "0")
	if err = cmp.Or(err, checkListing(all, u.truth.Sessions)); err != nil {
		return nil, err
	}
	if !slices.IsSortedFunc(all, func(a, b reported) int { return b.LastActive.Compare(a.LastActive) }) {
		return nil, errors.New("sessions are not listed newest first")
	}
	return all, nil
}

func listAfterGrowth(b *bench, _ int) (process, error) {
	g, err := b.growing()
	if err != nil {
		return process{}, err
	}
	if _, err := g.session.AddTurn(""); err != nil {
		return process{}, err
	}
	listed, p, err := g.ask("list", "-n", "20")
	if err == nil && !slices.ContainsFunc(listed, func(r reported) bool { return r.session() == g.session.Session }) {
		err = fmt.Errorf("%+v is not among the newest sessions", g.session.Session)
	}
	return p, err
}
