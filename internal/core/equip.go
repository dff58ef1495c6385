package core

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"skein/internal/catalog"
	"skein/internal/deliver"
	"skein/internal/harness"
	"skein/internal/harness/all"
	"skein/internal/osenv"
	"skein/internal/proc"
	"skein/internal/session"
	"skein/internal/store"
	"skein/internal/tmux"
	"skein/internal/worktree"
)

// LaunchFolder holds the files that a launch's CLI was given, for as long as it runs.
func LaunchFolder(env osenv.Env, launch int64) string {
	return filepath.Join(launchFolders(env), strconv.FormatInt(launch, 10))
}

func launchFolders(env osenv.Env) string { return filepath.Join(env.DataDir(), "launches") }

// equipped returns a plan's command with its equipment. Hooks only add to what is known
// of an agent, so one that needs nothing else starts without them if it must.
func (c *Core) equipped(plan Plan, launch int64, warn func(string)) (harness.Command, error) {
	equipper, can := plan.Harness.(harness.Equipper)
	essential := plan.Equipment.Server != nil
	switch {
	case essential && !can:
		return plan.Command, fmt.Errorf("%s cannot be given skein's tools", plan.Harness.Info().Title)
	case essential && launch == 0:
		return plan.Command, fmt.Errorf("%s cannot be given skein's tools, since its launch could not be recorded", plan.Harness.Info().Title)
	case !can, launch == 0:
		return plan.Command, nil
	}
	c.sweepLaunchFolders(launch)
	kit := harness.Kit{Equipment: plan.Equipment, Env: c.launchEnv(launch), Permissions: plan.Permissions, Folder: LaunchFolder(c.Env, launch)}
	if session.Within(catalog.Resolved(plan.Command.Dir), catalog.Resolved(filepath.Join(c.Env.DataDir(), "worktrees"))) {
		kit.Worktree = worktree.Describe(plan.Command.Dir)
	}
	if kit.Worktree == nil && reflect.ValueOf(kit.Equipment).IsZero() {
		return plan.Command, nil
	}
	command := plan.Command
	command.Argv, command.Set, command.Unset = slices.Clone(command.Argv), slices.Clone(command.Set), slices.Clone(command.Unset)
	if err := equipper.Equip(&command, kit); err != nil && essential {
		return command, fmt.Errorf("%s cannot be given skein's tools: %w", plan.Harness.Info().Title, err)
	} else if err != nil {
		warn(fmt.Sprintf("this agent will not report its state: %v", err))
		return plan.Command, nil
	}
	return command, nil
}

// LaunchedWith returns, for a server that an agent has started, the environment that skein gave that agent. Helpers
// start in it, and not in the server's own, to which a CLI adds its variables and from which Copilot drops its provider.
func LaunchedWith(own osenv.Env) osenv.Env {
	agent := proc.Process{PID: os.Getppid()}.Env().Own()
	if launch := own.Get(launchVariable); launch == "" || agent.Get(launchVariable) != launch {
		return own
	}
	agent.Dir = own.Dir
	return agent
}

// sweepLaunchFolders removes the folders of launches that are over, and any that an earlier database left for the new one.
func (c *Core) sweepLaunchFolders(fresh int64) {
	entries, _ := os.ReadDir(launchFolders(c.Env))
	if len(entries) == 0 {
		return
	}
	stored, err := c.Store.Read() // after the listing, so that it knows each folder's launch
	if err != nil {
		return
	}
	for _, entry := range entries {
		id, _ := strconv.ParseInt(entry.Name(), 10, 64)
		if id == fresh || !slices.ContainsFunc(stored.Launches, func(l store.Launch) bool { return l.ID == id && isAlive(l) }) {
			_ = os.RemoveAll(filepath.Join(launchFolders(c.Env), entry.Name())) // the next launch tries again
		}
	}
}

// RecipientOf describes a launch's agent for delivery. s is its session, if it has a transcript.
func RecipientOf(env osenv.Env, l store.Launch, s *catalog.Session) (deliver.Recipient, error) {
	h, err := all.Find(l.Session.Harness)
	to := deliver.Recipient{
		Harness: h, Server: tmux.Server{Env: env, Socket: l.Place.Socket}, Pane: l.Place.Pane,
		Address: harness.Address{Env: env, Session: l.Session.ID, Folder: LaunchFolder(env, l.ID)},
	}
	if s != nil {
		to.Address.Source = s.Source
	}
	return to, err
}
