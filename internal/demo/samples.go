package demo

import (
	"encoding/json"
	"strings"
	"time"

	"skein/internal/session"
)

const day = 24 * time.Hour

// talk alternates prompts and replies. An apostrophe of the form ´ stands for a backtick, which a Go string cannot hold.
func talk(texts ...string) (said []session.Said) {
	for i, text := range texts {
		said = append(said, session.Said{Kind: [...]session.Kind{session.Prompt, session.Reply}[i%2], Text: strings.ReplaceAll(text, "´", "`")})
	}
	return said
}

// running is a prompt, a shell command with its output, and the reply that follows.
func running(prompt, command, output, reply string) []session.Said {
	input, _ := json.Marshal(map[string]string{"command": command}) // strings always have a JSON form
	said := talk(prompt, reply)
	return []session.Said{said[0], {Kind: session.Reply, Calls: []session.Call{{Tool: "bash", Input: string(input), Output: output}}}, said[1]}
}

func samples() []sample {
	const webhooks, queue = "Webhooks are charged twice on retry", "Retry through a queue instead"
	return []sample{
		{harness: "claude", model: "sonnet", project: "billing", title: webhooks, age: 12 * time.Minute,
			notes: []string{"Backfill the 14 double charges before Friday"},
			said: talk(
				"Some customers were charged twice last night. I think it happens when the provider retries a webhook.",
				"It does. ´handlePayment´ charges first and records the event afterwards, so a retry that arrives in between finds nothing and charges again. Last night's timeouts made that window **eleven seconds** wide.",
				"What is the smallest safe fix?",
				"Claim the event before doing any work, and let the database settle the race:\n\n´´´sql\ninsert into webhook_events (id) values ($1)\non conflict do nothing;\n´´´\n\nIf no row was inserted, answer 200 and stop.",
				"Do that, and add a test that fires the same webhook twice at once.",
				"Done. ´TestConcurrentRetry´ sends each event from two goroutines and expects one charge.\n\n- It failed 9 runs in 10 before the change\n- It passes 500 in a row now\n\nFourteen customers still need a refund; I listed them in ´refunds.csv´.")},
		{harness: "claude", model: "sonnet", project: "billing", title: queue, age: 48 * time.Minute, forkOf: webhooks, inherits: 2,
			said: talk("What if the handler only enqueued the event, and a worker did the charging?",
				"Then the provider gets its 200 in a few milliseconds and rarely retries at all. The worker still needs an idempotency key, since the queue delivers **at least once**.")},
		{harness: "codex", model: "gpt-5", project: "billing", title: "Second opinion on the queue", age: 41 * time.Minute, forkOf: queue, inherits: 4,
			said: talk("Review this plan. What did we miss?",
				"Ordering. A ´refund´ can overtake its ´charge´ once two workers run. Partition the queue by customer, and retry a refund whose charge is not there yet.")},
		{harness: "codex", model: "gpt-5", project: "storefront", title: "Checkout page is slow on phones", name: "perf", age: 2 * time.Hour,
			said: talk("Checkout takes six seconds on a mid-range phone. Find out why.",
				"The page ships 1.9 MB of JavaScript, and 1.2 MB of it is a date library with every locale, pulled in for one label.",
				"Replace it.", "The label now uses ´Intl.DateTimeFormat´. The bundle is 640 KB, and the page answers in 1.8 s.")},
		{harness: "pi", model: "local/qwen-coder", project: "billing", title: "Flaky invoice test in CI", age: 5 * time.Hour,
			said: append(running("TestInvoiceDueDate fails about once a day in CI and never on my laptop.", "TZ=Pacific/Auckland go test ./invoice -run DueDate",
				"--- FAIL: TestInvoiceDueDate (0.00s)\n    due_test.go:31: got 2027-02-01, want 2027-01-31\nFAIL",
				"Reproduced. The due date is cut to a day in **local time** and compared in UTC, so it fails whenever the two are on different dates."),
				running("Fix it, and retry in three time zones.", "for tz in UTC Pacific/Auckland America/Lima; do TZ=$tz go test ./invoice; done",
					"ok  billing/invoice  0.21s\nok  billing/invoice  0.19s\nok  billing/invoice  0.20s",
					"It passes in all three. Dates now use the account's own time zone.")...)},
		{harness: "gemini", model: "gemini-pro", project: "infra", title: "Upgrade Postgres without downtime", age: 26 * time.Hour,
			notes: []string{"Sequences are not replicated: copy them at the switch", "Rehearsed on staging, 40 s in all"},
			said: talk("Plan the move from Postgres 14 to 17. We cannot take more than a minute of downtime.",
				"Use logical replication:\n\n1. Start 17 and load the schema\n2. Subscribe to 14 and wait for the lag to reach zero\n3. Pause the pooler, copy the sequences, point it at 17\n\nClients retry during the pause and see no error.")},
		{harness: "claude", model: "opus", project: "storefront", title: "Search ignores accents and 日本語", age: 2 * day,
			said: talk("Searching for creme does not find crème brûlée, and 抹茶 finds nothing at all.",
				"The index splits on spaces and compares bytes. I fold accents first, and index Japanese as pairs of characters. Both searches find their products now. 🍵")},
		{harness: "pi", model: "local/qwen-coder", project: "infra", title: "Disk full on the build runner", age: 4 * day,
			said: running("Builds fail with no space left on device.", "du -sh /var/lib/docker /var/log /tmp", "182G\t/var/lib/docker\n1.1G\t/var/log\n96M\t/tmp",
				"Old image layers take 182 GB. I added a nightly prune of anything unused for a week.")},
		{harness: "codex", model: "gpt-5", project: "mobile", title: "Offline sync loses edits", age: 6 * day,
			said: talk("Edits made offline sometimes vanish after reconnecting.",
				"A failed upload is dropped from the outbox before its retry. It now stays until the server confirms it, with a backoff of up to five minutes.")},
		{harness: "claude", model: "sonnet", project: "billing", title: "VAT rounding is off by a cent", age: 9 * day,
			said: talk("Invoice 2291 shows 19.99 of VAT, and the accountant gets 20.00.",
				"We round each line and add them up; the tax office adds first and rounds once. ´tax.go´ now does the same, in whole cents.")},
		{harness: "gemini", model: "gemini-pro", project: "docs", title: "Rewrite the webhook guide", age: 13 * day,
			said: talk("People keep asking how to verify a webhook's signature. Rewrite that page.",
				"It now opens with a ten-line example that runs, then covers the retry schedule and rotating the secret.")},
		{harness: "claude", model: "haiku", project: "dotfiles", title: "Shell takes two seconds to start", age: 21 * day,
			said: talk("Why does a new terminal take so long?", "The Node version manager takes 1.7 s of it. It now loads on first use, and the shell starts in 90 ms.")},
	}
}
