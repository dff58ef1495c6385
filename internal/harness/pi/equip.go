package pi

import (
	"context"
	_ "embed"
	"errors"
	"path/filepath"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/equip"
)

//go:embed extension.js
var extension string

// Equip implements harness.Equipper. One extension carries it all: pi has no subagents, and never asks.
func (Harness) Equip(c *harness.Command, kit harness.Kit) error {
	path, err := equip.Bridge(kit, extension)
	if err != nil {
		return err
	}
	c.Insert("--extension", path)
	if !equip.Passes(c, "--approve", "-a", "--no-approve", "-na") && equip.InheritsTrust(c, kit, trustDecisions(c, kit)) {
		c.Insert("--approve")
	}
	if kit.Server == nil {
		return nil
	}
	if equip.Passes(c, "--no-mcp", "--no-tools", "-nt") {
		return errors.New("--no-mcp and --no-tools switch them off; leave those out")
	}
	// A list of tools hides those of a server, unless it names them.
	if tools := equip.Take(c, "--tools", "-t"); tools != "" {
		if tools[0] != '+' && tools[0] != '-' {
			tools += ",mcp__" + harness.ServerName + "__*"
		}
		c.Insert("--tools", tools)
	}
	return nil
}

func trustDecisions(c *harness.Command, kit harness.Kit) map[string]bool {
	var saved map[string]*bool
	decode.Settings(&saved, filepath.Join(agentDir(equip.Env(c, kit)), "trust.json"))
	decisions := map[string]bool{}
	for folder, decision := range saved {
		if decision != nil {
			decisions[folder] = *decision
		}
	}
	return decisions
}

// Signal implements harness.Equipper.
func (Harness) Signal(event string, payload []byte) (harness.Signal, bool) {
	return equip.BridgeSignal(event, payload)
}

// Send implements harness.Messenger.
func (Harness) Send(ctx context.Context, to harness.Address, text string) error {
	return equip.Post(ctx, to, text)
}
