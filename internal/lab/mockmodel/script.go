package mockmodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Tests alone import this package, so these cost the product nothing.
var (
	directive = regexp.MustCompile(`@@(tools|tool|sleep|say|recall)\b[ \t]*(.*)`)
	wrapping  = regexp.MustCompile(`(?s)<system[-_]reminder>.*?</system[-_]reminder>|<current_datetime>.*?</current_datetime>|<session_context>.*?</session_context>|</?pasted_content[^>]*>`)
)

// reply is text, or a call when call.Name is set.
type reply struct {
	text  string
	call  Call
	delay time.Duration
}

type turn struct {
	earlier []string
	prompt  string
	results []string
}

func (r Request) turn() turn {
	var t turn
	scriptRuns := false
	for _, m := range r.Messages {
		switch m.Role {
		case Assistant:
			scriptRuns = scriptRuns && len(m.Calls) > 0
		case Tool:
			t.results = append(t.results, m.Text)
		case Aside:
			if directive.MatchString(m.Text) { // its steps follow those that are left
				t.prompt, scriptRuns = t.prompt+"\n"+m.Text, true
			}
		case User:
			text := strings.TrimSpace(wrapping.ReplaceAllString(m.Text, ""))
			scripted := directive.MatchString(text)
			// Tagged context that a CLI slips in between two steps must not end the script.
			if text == "" || scriptRuns && !scripted && text[0] == '<' {
				continue
			}
			if t.prompt != "" {
				t.earlier = append(t.earlier, t.prompt)
			}
			t.prompt, t.results, scriptRuns = text, nil, scripted
		}
	}
	return t
}

// play returns the next step of the script in the request's prompt.
func play(r Request) reply {
	t := r.turn()
	var next reply
	var calls []string
	for _, d := range directive.FindAllStringSubmatch(t.prompt, -1) {
		switch verb, rest := d[1], strings.TrimSpace(d[2]); verb {
		case "tool":
			calls = append(calls, rest)
		case "sleep":
			seconds, _, _ := strings.Cut(rest, " ")
			delay, err := time.ParseDuration(seconds + "s")
			if err != nil {
				return reply{text: fmt.Sprintf("sleep needs seconds, not %q", rest)}
			}
			if len(t.results) == 0 {
				next.delay += delay
			}
		case "say":
			next.text = cmp.Or(next.text, rest)
		case "tools":
			next.text = cmp.Or(next.text, "tools: "+strings.Join(r.Tools, " "))
		case "recall":
			next.text = cmp.Or(next.text, "recall: "+strings.Join(t.earlier, " | "))
		}
	}
	switch {
	case len(r.Tools) > 0 && len(t.results) < len(calls):
		call, err := parseCall(calls[len(t.results)], r.Tools)
		next.text, next.call = "", call
		if err != nil {
			next.text = err.Error()
		}
	case next.text != "":
	case len(t.results) > 0:
		next.text = "done: " + tail(t.results[len(t.results)-1], 400)
	default:
		next.text = "ack: " + tail(t.prompt[strings.LastIndexByte(t.prompt, '\n')+1:], 200)
	}
	return next
}

// parseCall reads "NAME {json}". Each CLI prefixes MCP tools in its own way, so NAME may be only the end of a name.
func parseCall(line string, offered []string) (Call, error) {
	name, rest, _ := strings.Cut(line, " ")
	i := slices.Index(offered, name)
	if i < 0 {
		i = slices.IndexFunc(offered, func(tool string) bool { return strings.HasSuffix(tool, name) })
	}
	if i < 0 {
		return Call{}, fmt.Errorf("no such tool: %s", name)
	}
	var arguments json.RawMessage
	if err := json.NewDecoder(strings.NewReader(cmp.Or(rest, "{}"))).Decode(&arguments); err != nil {
		return Call{}, fmt.Errorf("arguments of %s: %w", name, err)
	}
	return Call{ID: newID("call_"), Name: offered[i], Arguments: string(arguments)}, nil
}

// Use returns the directive that calls a tool. It panics if arguments cannot be written as JSON.
func Use(tool string, arguments any) string {
	data, err := json.Marshal(arguments)
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("@@tool %s %s", tool, data)
}

// The answers to chores.
const (
	Title   = "Mock title"
	Summary = "Mock summary of the earlier turns."
)

// chore answers a request that a CLI makes for itself. Such a request quotes the prompt, whose script must not run twice.
func chore(r Request, wantsJSON bool) (text string, ok bool) {
	prompts := r.Texts(User)
	if len(prompts) == 0 {
		return "", false
	}
	first, last := prompts[0], prompts[len(prompts)-1]
	bare := len(r.Tools) == 0
	switch {
	case wantsJSON: // Claude Code and Codex
		return `{"title":"` + Title + `"}`, true
	case bare && strings.HasPrefix(first, "Generate a title"), // OpenCode
		bare && strings.HasPrefix(last, "Summarize the user's primary intent"): // Gemini
		return Title, true
	case strings.Contains(last, "<summary></summary>"): // Claude Code
		return "<summary>" + Summary + "</summary>", true
	case bare && strings.Contains(last, "<state_snapshot>"): // Gemini
		return "<state_snapshot>" + Summary + "</state_snapshot>", true
	}
	return "", false
}
