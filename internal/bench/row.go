package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"time"
)

const (
	megabyte       = 1_000_000
	warmMemory     = 60 * megabyte
	indexingMemory = 200 * megabyte
)

// A row is one line of the table. Its measure fails if skein's answer is wrong.
type row struct {
	name    string
	measure func(*bench) (result, error)
}

type result struct {
	value, ratio, target, memory string
	met                          bool
}

func (b *bench) heading() string {
	return fmt.Sprintf("%d sessions, %s; %s/%s, %d cores; medians of %d runs, or %d for slow work.\n\n",
		len(b.truth.Sessions), megabytes(b.before.bytes), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs, b.slowRuns()) +
		"| Work | Measured | Ratio | Target | Met | Peak memory |\n|---|--:|--:|--:|---|--:|\n"
}

func (r result) line(name string, err error) string {
	verdict := "**no**"
	if err != nil {
		r, verdict = result{value: r.value}, "**failed**"
	} else if r.met {
		verdict = "yes"
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s |\n", name, r.value, r.ratio, r.target, verdict, r.memory)
}

func megabytes(n int64) string { return fmt.Sprintf("%.0f MB", float64(n)/megabyte) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

// A yardstick is a familiar command whose time on the same machine and stores is a unit.
type yardstick struct {
	unit string
	argv func(*bench) []string
}

var (
	walk = yardstick{"walk", func(b *bench) []string {
		return slices.Concat([]string{"find"}, b.stores, []string{"-type", "f", "-size", "+0"})
	}}
	scan = yardstick{"scan", func(b *bench) []string {
		return append([]string{"rg", "-l", "--hidden", "--no-ignore", "-F", b.needle(0).Word}, b.stores...)
	}}
)

func (b *bench) measure(y yardstick) (time.Duration, error) {
	p, err := b.launch(nil, y.argv(b)...)
	if errors.Is(err, errNoMatch) && y.unit == scan.unit { // rg cannot see a compressed word
		err = nil
	}
	return p.time, err
}

// A target is a time in yardsticks, and a limit on memory.
type target struct {
	times float64
	yardstick
	memory int64
	slow   bool // run fewer times and with no warm-up
}

func (b *bench) slowRuns() int { return (b.runs + 4) / 5 }

// timed makes a row of work that runs skein once and checks the answer. Only that process is timed, so the work may
// prepare it. The number of the run lets it ask something different each time.
func timed(name string, t target, work func(b *bench, run int) (process, error)) row {
	return row{name, func(b *bench) (result, error) {
		first, runs := 0, b.runs // run 0 warms skein's cache and is not counted
		if t.slow {
			first, runs = 1, b.slowRuns()
		}
		var ours, theirs []time.Duration
		var peak int64
		for run := first; run <= runs; run++ {
			unit, err := b.measure(t.yardstick)
			if err != nil {
				return result{}, err
			}
			p, err := work(b, run)
			if err != nil {
				return result{}, err
			}
			if run > 0 {
				ours, theirs, peak = append(ours, p.time), append(theirs, unit), max(peak, p.memory)
			}
		}
		return t.judge(median(ours), median(theirs), peak), nil
	}}
}

func (t target) judge(ours, unit time.Duration, peak int64) result {
	ratio, units := ours.Seconds()/unit.Seconds(), t.unit+"s"
	if t.times == 1 {
		units = t.unit
	}
	r := result{
		value:  milliseconds(ours),
		ratio:  fmt.Sprintf("%.2f %ss of %s", ratio, t.unit, milliseconds(unit)),
		target: strconv.FormatFloat(t.times, 'g', -1, 64) + " " + units + ", " + megabytes(t.memory),
		memory: "unknown",
		met:    ratio <= t.times && peak <= t.memory,
	}
	if peak > 0 {
		r.memory = megabytes(peak)
	}
	return r
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

func p95(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[(len(times)*95+99)/100-1]
}
