package osenv

import (
	"slices"
	"testing"
)

func TestOwnUndoesWhatWasLent(t *testing.T) {
	person := Env{Vars: []string{"KEPT=a b", "CHANGED=mine"}}
	agent := person.With(slices.Concat(person.Lend("KEPT", "x"), person.Lend("NEW", "y"), person.Lend("CHANGED", "z")), nil)
	if agent.Get("KEPT") != "x" || agent.Get("NEW") != "y" {
		t.Fatalf("the agent has %q", agent.Vars)
	}
	got := agent.With([]string{"CHANGED=since"}, nil).Own().Vars
	slices.Sort(got)
	if want := []string{"CHANGED=since", "KEPT=a b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
