package fleet_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"skein/internal/lab"
)

func TestEveryReportArrivesOnceAndInOrderDespiteKills(t *testing.T) {
	r, lead := startLead(t)
	helper := lead.spawn("one")
	report := func(round int) string { return fmt.Sprintf("report %d.", round) }
	for round := range lab.Rounds() {
		helper.done(report(round))
		time.Sleep(rand.N(40 * time.Millisecond)) // any moment of the delivery will do
		r.killSupervisor()
		lead.hears(report(round))
	}
	heard, last := lead.heard(), -1
	for round := range lab.Rounds() {
		at := strings.Index(heard, report(round))
		if count := strings.Count(heard, report(round)); count != 1 || at < last {
			t.Errorf("%q arrived %d times, at %d after %d", report(round), count, at, last)
		}
		last = at
	}
}
