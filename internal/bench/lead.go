package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

func leadRows() []row {
	return []row{
		{"lead: spawn a helper", withLead(spawning)},
		{"lead: a report reaches an idle lead's channel", withLead(reporting)},
		{"lead: CPU of an idle group of four helpers", withLead(idling)},
	}
}

func within(limit time.Duration, times []time.Duration) result {
	return result{value: milliseconds(median(times)), ratio: "slowest " + milliseconds(slices.Max(times)), target: milliseconds(limit), met: median(times) <= limit}
}

func spawning(g *team) (result, error) {
	var times []time.Duration
	for run := range g.runs {
		name := fmt.Sprint("helper-", run)
		took, _, err := g.spawn(name)
		if err == nil {
			err = g.call(g.lead, "kill_agent", fmt.Sprintf(`{"agent": %q}`, name))
		}
		if err != nil {
			return result{}, err
		}
		times = append(times, took)
	}
	return within(300*time.Millisecond, times), nil
}

func reporting(g *team) (result, error) {
	_, helper, err := g.spawn("helper")
	_, transcript, leadErr := g.connect("lead")
	var times []time.Duration
	for run := 0; run < g.runs && errors.Join(err, leadErr) == nil; run++ {
		text, start := fmt.Sprintf("result %d.", run), time.Now()
		if err = g.call(helper, "report", fmt.Sprintf(`{"status": "done", "text": %q}`, text)); err != nil {
			break
		}
		err = g.until("the report", func() bool {
			heard, _ := os.ReadFile(transcript)
			return bytes.Contains(heard, []byte(text))
		})
		times = append(times, time.Since(start))
		err = errors.Join(err, g.until("its receipt", g.delivered))
	}
	if err := errors.Join(err, leadErr); err != nil {
		return result{}, err
	}
	return within(200*time.Millisecond, times), nil
}

func idling(g *team) (result, error) {
	for i := range 4 {
		_, helper, err := g.spawn(fmt.Sprint("helper-", i))
		if err == nil {
			err = errors.Join(g.call(helper, "report", `{"status": "done", "text": "Waited"}`), helper.Close())
		}
		if err != nil {
			return result{}, err
		}
	}
	g.lead.Close()              // each agent has started a server of its own
	time.Sleep(8 * time.Second) // a new pane looks for its session once its screen is still
	before, count := g.cpu()
	time.Sleep(idleFor)
	after, _ := g.cpu()
	if count < 11 { // for five agents, a pane and a server each, and the supervisor
		return result{}, fmt.Errorf("found %d of the group's processes; this row needs /proc", count)
	}
	share := 100 * (after - before).Seconds() / idleFor.Seconds()
	return result{
		value: fmt.Sprintf("%d ms in %s", (after - before).Milliseconds(), idleFor), ratio: fmt.Sprintf("%.1f%% of a core, %d processes", share, count),
		target: "1%", met: share < 1,
	}, nil
}
