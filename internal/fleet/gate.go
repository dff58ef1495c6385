package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"skein/internal/core"
	"skein/internal/proc"
	"skein/internal/term"
)

const testFile = "test.pid"

// test runs the person's test command on a merge.
func (f Fleet) test(ctx context.Context, l *ledger, dir string) error {
	command, limit := l.settings.Test, minutes(l.settings.TestTimeout)
	if command == "" {
		return nil
	}
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	var output lastBytes
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.Env = dir, f.options.Env.With([]string{"PWD=" + dir}, []string{"TMUX", "TMUX_PANE", "SKEIN_LAUNCH"}).Vars
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr, cmd.WaitDelay = &output, &output, ownSession(), time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	process := proc.Process{PID: cmd.Process.Pid}
	_ = os.WriteFile(f.file(l.ID, testFile), fmt.Append(nil, process.PID, " ", process.Identity()), 0o600) // it serves only after a crash
	err := cmd.Wait()
	killGroup(process.PID)
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	what := fmt.Sprintf("the tests (%s) failed with %v", command, err)
	if ctx.Err() != nil {
		what = fmt.Sprintf("the tests (%s) did not finish within %s", command, term.Duration(limit))
	}
	advice := "They ran on your commit merged into " + l.Integration + ". Merge that branch into yours, fix them, commit, and report again."
	return &setback{what, advice, ends(core.View{}.Text(string(output)), 8000)}
}

func (f Fleet) endStrayTest(group string) {
	var pid int
	var identity string
	record, _ := os.ReadFile(f.file(group, testFile))
	if _, err := fmt.Sscan(string(record), &pid, &identity); err == nil && runs(pid, identity) {
		killGroup(pid)
	}
	_ = os.Remove(f.file(group, testFile))
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(data []byte) (int, error) {
	const kept = 1 << 20
	if *b = append(*b, data...); len(*b) > 2*kept {
		*b = append((*b)[:0], (*b)[len(*b)-kept:]...)
	}
	return len(data), nil
}

func minutes(count float64) time.Duration { return time.Duration(count * float64(time.Minute)) }
