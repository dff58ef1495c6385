package claude

import (
	"regexp"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// author is who a record says wrote it. Older versions do not say.
type author uint8

const (
	unstated author = iota
	person
	program // a peer, or a task that finished
	claude  // boilerplate
)

func authorOf(v *decode.Value) author {
	origin, source := decode.Str(v, "origin", "kind"), decode.Str(v, "promptSource")
	switch {
	case origin != "" && origin != "human", decode.Str(v, "commandMode") == "task-notification":
		return program
	case v.GetBool("isMeta"):
		return claude
	case origin == "human", source == "typed", source == "queued":
		return person
	case source == "system":
		return program
	}
	return unstated
}

func user(d *decode.Decoder, v *decode.Value) {
	content := v.Get("message", "content")
	switch {
	case content == nil:
		d.Facts.Unknown = "a Claude Code prompt without content"
	case v.GetBool("isCompactSummary"):
		d.AddText(session.Compaction, content)
	default:
		userContent(d, content, authorOf(v))
	}
}

// mendCaveat keeps the history whole in version 1, which wrote the caveat before
// local commands only once and made it the parent of every later one. The memo is a hash of its id.
func mendCaveat(d *decode.Decoder, v *decode.Value) {
	switch kinds := d.Kinds(); {
	case kinds.Has(session.Injected) && decode.Opens(decode.Str(v, "message", "content"), "Caveat: "):
		d.Memo = xxhash.Sum64String(d.ID)
	case (kinds.Has(session.Shell) || kinds.Has(session.Command)) && d.Op == session.Attach && xxhash.Sum64String(d.Parent) == d.Memo:
		d.Op, d.Parent = session.Follow, ""
	}
}

func userContent(d *decode.Decoder, content *decode.Value, by author) {
	blocks := content.GetArray()
	if blocks == nil {
		userText(d, d.Text(content), by)
	}
	for _, block := range blocks {
		switch kind := decode.Str(block, "type"); kind {
		case "tool_result":
			toolResult(d, block)
			by = claude // text beside a result is the harness's commentary
		case "text":
			userText(d, d.Text(block, "text"), by)
		case "image", "document":
			d.Add(session.Image, "")
		case "":
			userText(d, d.Text(block), by)
		default:
			d.Unknown("Claude Code block", kind, block)
		}
	}
	if kinds := d.Kinds(); kinds == session.KindsOf(session.Image) && by != claude {
		d.Add(session.Prompt, "") // a pasted image alone is a turn too
	}
}

// userText sorts text in the user's role: by the record's flags first and its opening second.
func userText(d *decode.Decoder, text string, by author) {
	typed := decode.StripLeading(text, "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
	command, isCommand := slashCommand(typed)
	switch {
	case strings.TrimSpace(text) == "":
	case by == program, d.Agent != "" && by != claude: // a subagent's brief comes from its parent
		d.Add(session.Message, unwrapMessage(text))
	case decode.Opens(typed, "[Request interrupted by user") && by != person:
		d.Add(session.Interrupt, "")
	case by == claude, typed == "":
		d.Add(session.Injected, text)
	// A custom command becomes a prompt for the model; it alone puts its message first.
	case isCommand && (by == person || decode.Opens(typed, "<command-message>") || setsTask(command)):
		d.Add(session.Prompt, command)
	case isCommand:
		d.Add(session.Command, command)
	case by == person:
		prompt(d, typed)
	default:
		unlabelled(d, typed)
	}
}

func unlabelled(d *decode.Decoder, text string) {
	switch {
	case decode.Opens(text, "<bash-input>"):
		line, _ := decode.Between(text, "bash-input")
		d.Add(session.Shell, line)
	case decode.Opens(text, "<bash-stdout>", "<bash-stderr>"):
		stdout, _ := decode.Between(text, "bash-stdout")
		stderr, _ := decode.Between(text, "bash-stderr")
		d.Add(session.ToolResult, d.Lines(stdout, stderr))
	case decode.Opens(text, "<task-notification>", "<teammate-message", "<bash-notification>", "<agent-notification>",
		"<cross-session-message", "<scheduled-task ", "<coordinator-task", "<fork-boilerplate>", "<channel source="):
		d.Add(session.Message, unwrapMessage(text))
	case decode.Opens(text, "This session is being continued from a previous conversation"):
		d.Add(session.Compaction, text)
	case decode.Opens(text, "<local-command-", "<user-prompt-submit-hook>", "<user-memory-input>", "<system-reminder>",
		"Caveat: The messages below were generated", "Base directory for this skill:", "Stop hook feedback:"):
		d.Add(session.Injected, text)
	default:
		prompt(d, text)
	}
}

// unwrapMessage removes the tags around a teammate's brief or a scheduled task, which would else be its session's title.
func unwrapMessage(text string) string {
	for _, tag := range [...]string{"teammate-message", "scheduled-task"} {
		rest, closed := strings.CutSuffix(strings.TrimSpace(text), "</"+tag+">")
		if _, inside, found := strings.Cut(rest, `">`); found && closed && decode.Opens(text, "<"+tag+" ") && !strings.Contains(inside, "</"+tag+">") {
			return strings.TrimSpace(inside)
		}
	}
	return text
}

var pasteTags = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<pasted_content id="[^"]*">\n?|\n?</pasted_content id="[^"]*">`)
})

func prompt(d *decode.Decoder, text string) {
	if strings.Contains(text, "<pasted_content ") {
		text = pasteTags().ReplaceAllString(text, "")
	}
	// Accepting a plan can open a new session. The plan's heading says what it is about.
	if plan, ok := strings.CutPrefix(text, "Implement the following plan:"); ok {
		heading, _, _ := strings.Cut(strings.TrimSpace(plan), "\n")
		d.Facts.Subject = strings.TrimLeft(heading, "# ")
	}
	d.Add(session.Prompt, withoutReminders(text))
}

// setsTask recognises the built-in commands whose argument is work for the model.
func setsTask(command string) bool {
	name, task, _ := strings.Cut(command, " ")
	// One word is a subcommand, as in "/goal clear" and "/plan open".
	return (name == "/goal" || name == "/plan") && (strings.ContainsAny(task, " \n") || len(task) > len("cancel"))
}

// slashCommand returns the command line that a record wraps in tags.
func slashCommand(text string) (string, bool) {
	if !decode.Opens(text, "<command-name>", "<command-message>") {
		return "", false
	}
	name, ok := decode.Between(text, "command-name")
	args, _ := decode.Between(text, "command-args")
	return strings.TrimSpace("/" + strings.TrimPrefix(name, "/") + " " + args), ok
}
