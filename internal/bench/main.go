// Bench measures skein against its speed targets and prints a Markdown table:
//
//	go run ./internal/bench
//
// It builds skein, generates a corpus and times whole processes, each in turn with two yardsticks: a walk of the
// stores with find and a scan of them with rg. It exits with 1 if any answer is wrong. A missed target is only reported.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"slices"
	"strings"

	"skein/internal/corpus"
	"skein/internal/lab/standin"
)

// rows lists every measurement. A new area is one file and one name here. The last ones link the corpus's
// files, which makes every earlier cache stale.
func rows() []row {
	return slices.Concat(listRows(), searchRows(), writerRows(), continuingRows(), browserRows(), groupRows(), leadRows(), historyRows())
}

type options struct {
	corpus           corpus.Options
	home, keep, only string
	skein            string
	runs, words      int
	bigSession       int
}

func main() {
	standin.RunIfCalled()
	launchIfAsked()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parse(args []string, stderr io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&o.home, "home", "", "measure on the corpus in `DIR`, which is only read, instead of generating one")
	flags.StringVar(&o.keep, "keep", "", "generate the corpus in `DIR` and keep it")
	flags.IntVar(&o.corpus.Sessions, "sessions", 5000, "sessions to generate")
	flags.IntVar(&o.corpus.Steps, "steps", 31, "median tool calls in a generated session")
	flags.Uint64Var(&o.corpus.Seed, "seed", 1, "seed of the generated corpus")
	flags.Func("harnesses", "generate only these `NAMES`, separated by commas", func(names string) error {
		o.corpus.Harnesses = strings.Split(names, ",")
		return nil
	})
	flags.StringVar(&o.only, "only", "", "measure only the rows whose name matches `REGEXP`")
	flags.StringVar(&o.skein, "skein", "", "measure the binary at `PATH` instead of building one")
	flags.IntVar(&o.runs, "runs", 15, "timed runs of each row; slow rows get a fifth as many")
	flags.IntVar(&o.words, "words", 200, "planted words to search for; 0 is all")
	flags.IntVar(&o.bigSession, "big-session", 100, "size of the growing session in `MB`")
	switch err = flags.Parse(args); {
	case err != nil:
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q; see -h", flags.Arg(0))
	case o.runs < 1 || o.words < 0 || o.bigSession < 1:
		err = errors.New("-runs and -big-session must be at least 1, and -words at least 0")
	case o.home != "" && o.keep != "":
		err = errors.New("-home reads a corpus and -keep writes one; give only one of them")
	}
	return o, err
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	o, err := parse(args, stderr)
	if err != nil {
		return err
	}
	only, err := regexp.Compile(o.only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	chosen := slices.DeleteFunc(rows(), func(r row) bool { return !only.MatchString(r.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no row's name matches %q", o.only)
	}
	for _, tool := range []string{"find", "rg"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("the yardsticks need find and rg (ripgrep): %w", err)
		}
	}
	scratch, err := os.MkdirTemp("", "skein-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	b, err := newBench(ctx, o, scratch, stderr)
	if err != nil {
		return err
	}
	var failures []error
	table := b.heading()
	for _, r := range chosen {
		fmt.Fprintln(stderr, r.name, "…")
		result, err := r.measure(b)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
		}
		table += result.line(r.name, err)
	}
	_, err = io.WriteString(stdout, table)
	return errors.Join(append(failures, err, b.checkUntouched())...)
}
