package tui

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skein/internal/config"
	"skein/internal/core"
	"skein/internal/fleet"
	"skein/internal/harness/all"
	"skein/internal/session"
)

const rememberedLead = "browser's lead form"

// leadValues are what the launch form remembers. The folder and the prompt belong to one launch.
type leadValues struct {
	Role, Harness, Model string
	Settings             config.Group
}

func (m *model) askLead() tea.Cmd {
	return m.act("", func(_ context.Context, c *core.Core) (outcome, error) {
		var programs []string
		var why error
		for _, h := range all.Harnesses() {
			if err := fleet.CanJoin(c, h); err == nil {
				programs = append(programs, h.Info().Program)
			} else {
				why = cmp.Or(why, err)
			}
		}
		if len(programs) == 0 {
			return outcome{}, fmt.Errorf("no CLI can lead: %w", why)
		}
		last := leadValues{Settings: c.Config.Group}
		c.Store.Recall(rememberedLead, &last)
		last.Settings.Test, last.Settings.TestTimeout = c.Config.Group.Test, c.Config.Group.TestTimeout // the form does not show these
		return outcome{then: func(m *model) tea.Cmd { m.dialog = m.leadForm(last, programs); return nil }}, nil
	})
}

func (m *model) leadForm(v leadValues, programs []string) *form {
	const asConfigured = "as the CLI is set up"
	role, program := choiceInput("Role", v.Role, "lead", "orchestrator"), choiceInput("CLI", v.Harness, programs...)
	folder, prompt := textInput("Folder", m.path(m.Core.Env.Dir), ""), textInput("Prompt", "", "optional")
	llm := textInput("Model", v.Model, "the CLI's own")
	permissions := choiceInput("Permissions", v.Settings.Permissions.String(), append([]string{asConfigured}, session.PermissionNames()...)...)
	agents, spawns := textInput("Most helpers", fmt.Sprint(v.Settings.MaxAgents), ""), textInput("Spawns an hour", fmt.Sprint(v.Settings.MaxSpawnsPerHour), "")
	idle, watchdog := textInput("Idle kill, minutes", fmt.Sprint(v.Settings.IdleKill), ""), textInput("Watchdog, minutes", fmt.Sprint(v.Settings.Watchdog), "")
	f := &form{title: "Start a lead or an orchestrator", verb: "start", inputs: []*input{program, role, folder, prompt, llm, permissions, agents, spawns, idle, watchdog}}
	f.submit = func() (tea.Cmd, error) {
		v.Role, v.Harness, v.Model, v.Settings.Permissions = role.String(), program.String(), strings.TrimSpace(llm.String()), 0
		_ = v.Settings.Permissions.Set(permissions.String()) // the first choice is no level
		minutes := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
		err := cmp.Or(parseInto(&v.Settings.MaxAgents, agents, strconv.Atoi), parseInto(&v.Settings.MaxSpawnsPerHour, spawns, strconv.Atoi),
			parseInto(&v.Settings.IdleKill, idle, minutes), parseInto(&v.Settings.Watchdog, watchdog, minutes))
		if err != nil {
			return nil, err
		} else if key, err := v.Settings.Check(); err != nil {
			return nil, fmt.Errorf("%s %w", strings.ReplaceAll(key, "_", " "), err)
		}
		start := fleet.StartOptions{Settings: v.Settings, Orchestrate: v.Role == role.choices[1]}
		start.Dir, start.Prompt, start.Model = strings.TrimSpace(folder.String()), strings.TrimSpace(prompt.String()), v.Model
		start.Harness, err = all.Find(v.Harness)
		return m.startLead(f, start, v), err
	}
	return f
}

func parseInto[N any](into *N, in *input, parse func(string) (N, error)) (err error) {
	if *into, err = parse(strings.TrimSpace(in.String())); err != nil {
		return fmt.Errorf("%s: %q is not a number that fits", in.label, in)
	}
	return nil
}

// startLead brings the form back if the launch is refused, so that nothing has to be typed again.
func (m *model) startLead(from *form, start fleet.StartOptions, values leadValues) tea.Cmd {
	options := m.Options
	return m.act("Starting", func(ctx context.Context, c *core.Core) (outcome, error) {
		opened, err := fleet.New(c.Options).Start(ctx, start)
		if err != nil {
			return outcome{then: func(m *model) tea.Cmd { from.problem, m.dialog = err, from; return nil }}, nil
		}
		values.Settings.Test = ""
		if err := c.Store.Remember(rememberedLead, values); err != nil {
			opened.Warnings = append(opened.Warnings, "the form's values are not remembered: "+err.Error())
		}
		return options.showMember(ctx, c, opened, nil)
	})
}
