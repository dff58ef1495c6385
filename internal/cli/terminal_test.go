package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"skein/internal/cli"
	"skein/internal/harness/harnesstest"
	"skein/internal/term"
)

// homeWithWideText has 25 sessions, of which every other one is in Japanese, and 5 empty files.
func homeWithWideText(t *testing.T) harnesstest.Home {
	home := harnesstest.NewHome(t)
	for i := range 30 {
		dir, title := "/home/dev/src/github.com/acme/billing", "Why does the invoice total drift by a cent on the yearly plan, and since when?"
		if i%2 == 0 {
			dir, title = "/home/dev/仕事/請求書", strings.Repeat("請求書の合計がずれる🧾", 8)
		}
		line := fmt.Sprintf(`{"type":"user","uuid":"u%d","cwd":%q,"gitBranch":"機能/丸め","timestamp":"2025-03-01T10:%02d:00Z","message":{"content":%q}}`+"\n", i, dir, i, title)
		if i >= 25 {
			line = ""
		}
		home.Write(fmt.Sprintf(".claude/projects/p/%02d9a1c20-0000.jsonl", i), line)
	}
	return home
}

func onTerminal(home harnesstest.Home, width int, args ...string) (lines []string, hints string) {
	var out, errs strings.Builder
	streams := &term.Streams{Out: &out, Err: &errs, OutIsTerminal: true, Width: width, Style: true}
	if status := cli.Run(home.Context(), home.Env(), streams, args); status != 0 {
		home.Fatalf("%v: status %d: %s", args, status, errs.String())
	}
	return strings.Split(strings.TrimSuffix(ansi.Strip(out.String()), "\n"), "\n"), errs.String()
}

func TestListFitsTheTerminal(t *testing.T) {
	home := homeWithWideText(t)
	for _, width := range []int{40, 61, 80, 100, 141, 250} {
		for _, args := range [][]string{{"list"}, {"list", "--long"}} {
			if len(args) > 1 && width < 140 {
				continue
			}
			lines, footer := onTerminal(home, width, args...)
			if len(lines) != 21 || !strings.Contains(footer, "20 of 25 sessions") {
				t.Fatalf("%v at %d: %d lines and the footer %q", args, width, len(lines), footer)
			}
			for _, line := range lines[1:] {
				title := ansi.TruncateLeft(line, strings.Index(lines[0], "TITLE"), "")
				if ansi.StringWidth(line) > width || !strings.Contains(line, "9a1c20") || !strings.HasPrefix(title, "Why does") && !strings.HasPrefix(title, "請求書の") {
					t.Errorf("%v at %d:\n%s\n%s", args, width, lines[0], line)
				}
			}
		}
	}
}

func TestListKeepsEveryColumnAtEightyCells(t *testing.T) {
	lines, _ := onTerminal(homeWithWideText(t), 80, "list")
	if got := strings.Join(strings.Fields(lines[0]), " "); got != "HARNESS ID CWD HUMAN ACTIVE STATE TITLE" {
		t.Error(got)
	}
}

func TestLongListTakesTwoLinesWhenNarrow(t *testing.T) {
	lines, _ := onTerminal(homeWithWideText(t), 80, "list", "--long", "-n", "1")
	if len(lines) != 4 || lines[1] != "    STARTED  DURATION  PROMPTS  BRANCH     MODEL" || !strings.HasSuffix(lines[3], "0s        1        機能/丸め  -") {
		t.Error(strings.Join(lines, "\n"))
	}
}

func TestDoctorShortensOnlyWhatIsNormal(t *testing.T) {
	home := homeWithWideText(t)
	home.Append(".claude/projects/p/009a1c20-0000.jsonl", strings.Repeat("{broken\n", 6))
	for want, args := range map[int][]string{6 + 3: {"doctor"}, 6 + 5: {"doctor", "--all"}} {
		lines, _ := onTerminal(home, 80, args...)
		if page := strings.Join(lines, "\n"); strings.Count(page, "~/.claude/projects/p/") != want {
			t.Errorf("%v does not name %d places:\n%s", args, want, page)
		}
	}
}

func TestEveryHelpFitsEightyCells(t *testing.T) {
	home := harnesstest.NewHome(t)
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		lines, _ := onTerminal(home, 80, append(strings.Fields(cmd.CommandPath())[1:], "--help")...)
		for _, line := range lines {
			if forCopying := strings.HasPrefix(line, "  skein ") || strings.HasPrefix(line, "\t"); ansi.StringWidth(line) > 80 && !forCopying {
				t.Errorf("%s: %s", cmd.CommandPath(), line)
			}
		}
		for _, child := range cmd.Commands() {
			if !child.Hidden {
				check(child)
			}
		}
	}
	check(cli.Commands())
}
