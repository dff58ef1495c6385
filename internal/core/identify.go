package core

import (
	"cmp"
	"context"

	"skein/internal/proc"
)

// identifyAgents gives each agent the session that it holds now.
func (c *Core) identifyAgents(ctx context.Context, agents []Agent) error {
	if err := c.Catalog.Identify(ctx); err != nil {
		return err
	}
	for i := range agents {
		a := &agents[i]
		a.Session.ID = cmp.Or(a.Session.ID, a.launch.Session.ID)
		for _, holder := range c.Catalog.Holders(a.Harness) {
			if a.Session.ID == "" && !holder.Unsure && (proc.Process{PID: holder.PID}).Below(a.Pane.PID) {
				a.Session.ID = holder.ID
			}
		}
	}
	return nil
}
