package remote

import (
	"os/exec"
	"strings"
	"testing"
)

func TestArgumentsSurviveEveryShell(t *testing.T) {
	args := []string{"", "plain", "--prompt=a b", `it's "so"`, "$(echo x) `echo y` $HOME", `back\\slash\'`, "~", "=ls", "100%", "a\nb!", "*", "café \xff", "%self"}
	var words []string
	for _, arg := range args {
		words = append(words, Encode(arg))
	}
	for _, shell := range [][]string{{"sh", "-c"}, {"bash", "-c"}, {"zsh", "-f", "-c"}, {"fish", "--no-config", "-c"}} {
		t.Run(shell[0], func(t *testing.T) {
			if _, err := exec.LookPath(shell[0]); err != nil {
				t.Skip(err)
			}
			cmd := exec.CommandContext(t.Context(), shell[0], append(shell[1:], `printf '%s\n' `+strings.Join(words, " "))...)
			cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin"}
			out, err := cmd.Output()
			got := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
			if err != nil || len(got) != len(args) {
				t.Fatalf("got %q, %v", got, err)
			}
			for i, word := range got {
				if arg, err := Decode(word); arg != args[i] || err != nil {
					t.Errorf("%q arrived as %q, %v", args[i], arg, err)
				}
			}
		})
	}
}

func TestCheckName(t *testing.T) {
	for name, valid := range map[string]bool{
		"box": true, "me@box.example": true, "ssh://me@[::1]:2222": true, "": false, "-oProxyCommand=x": false, "a b": false, "$(x)": false,
	} {
		if err := CheckName(name); (err == nil) != valid {
			t.Errorf("CheckName(%q) = %v", name, err)
		}
	}
}
