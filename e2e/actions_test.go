//go:build e2e

package e2e

import (
	"errors"
	"strings"
	"testing"

	"skein/internal/core"
	"skein/internal/lab"
	"skein/internal/lab/mockmodel"
	"skein/internal/osenv"
)

// The browser's keys call these, some time after the row was chosen.
func TestActionsRefuseAPaneWhoseSessionChanged(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Open(l.Home, "sleep", "600")
	agent := l.Start(lab.Pi, l.Repo)
	agent.Ask("the word is zebra")
	waitForState(t, l, agent.ID, "finished")
	env := osenv.Env{Dir: l.Home}
	for name, value := range l.Env {
		env.Vars = append(env.Vars, name+"="+value)
	}
	ctx := t.Context()
	choose := func() (*core.Core, core.Agent) {
		c, err := core.Open(core.Options{Env: env})
		if err != nil {
			t.Fatal(err)
		}
		agents, err := c.Agents(ctx)
		if len(agents) != 1 {
			t.Fatalf("agents: %v, %v", agents, err)
		}
		return c, agents[0]
	}

	c, chosen := choose()
	if err := errors.Join(c.FocusAgent(ctx, chosen), c.RenameAgent(ctx, chosen, "stripes")); err != nil {
		t.Fatal(err)
	}
	if seen := paneAgents(l)[0]; seen.State != "idle" || seen.Name != "stripes" {
		t.Errorf("looked at and renamed, it is %+v", seen)
	}
	l.Until("the prompt to be taken", func() bool { return c.PromptAgent(ctx, chosen, "and its colour") == nil })
	l.Model.Wait(mockmodel.Prompted("and its colour"))
	waitForState(t, l, agent.ID, "finished")

	clearSession(t, l, agent, chosen.Session.ID)
	_, forkErr := c.AgentRef(ctx, chosen)
	for action, err := range map[string]error{
		"focus": c.FocusAgent(ctx, chosen), "prompt": c.PromptAgent(ctx, chosen, "too late"), "fork": forkErr,
		"rename": c.RenameAgent(ctx, chosen, "other"), "kill": c.KillAgent(ctx, chosen),
	} {
		if !errors.Is(err, core.ErrAgentChanged) || !strings.Contains(err.Error(), "has changed") {
			t.Errorf("%s after /new: %v", action, err)
		}
	}

	agent.Ask("the word is walrus")
	waitForState(t, l, agent.ID, "finished")
	c, chosen = choose()
	if err := c.KillAgent(ctx, chosen); err != nil || len(paneAgents(l)) != 0 {
		t.Errorf("kill: %v", err)
	}
	l.Reboot()
	var offered []paneAgent
	if l.SkeinJSON(&offered, "restore"); len(offered) != 0 {
		t.Errorf("an agent that was closed is offered: %+v", offered)
	}
}
