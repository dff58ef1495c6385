package export

import (
	"bufio"
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"skein/internal/reading"
	"skein/internal/session"
	"skein/internal/term"
)

func writeMarkdown(out *bufio.Writer, d document) error {
	fmt.Fprintf(out, "# %s\n\n%s\n", plain(d.title()), plain(d.about()))
	speaker := ""
	for item, err := range reading.Items(d.events) {
		if err != nil {
			return err
		}
		var text string
		switch {
		case item.Heading:
			text, speaker = "## "+item.Entry.Title(), ""
		case item.Note != "":
			text = "*" + plain(item.Note) + "*"
		case item.Block == nil:
			continue
		default:
			if text = markdownBlock(item); speakerOf(item) != speaker {
				speaker = speakerOf(item)
				text = fmt.Sprintf("**%s** · %s\n\n%s", plain(speaker), plain(item.Entry.ShortID), text)
			}
		}
		if _, err := fmt.Fprintf(out, "\n%s\n", text); err != nil {
			return err
		}
	}
	return nil
}

func speakerOf(item reading.Item) string {
	switch e := item.Entry; {
	case e.Agent != nil:
		return "Subagent " + *e.Agent
	case e.Role == "user":
		return "User"
	case e.Role == "system":
		return "Harness"
	}
	return "Assistant"
}

func markdownBlock(item reading.Item) string {
	b := item.Block
	switch b.Kind {
	case session.Prompt, session.Command:
		return "> " + strings.ReplaceAll(inert(b.Text), "\n", "\n> ")
	case session.Reply:
		return inert(b.Text)
	}
	body := fenced(b.Text)
	if item.Result != nil {
		body = strings.TrimSpace(body + "\n\n" + fenced(item.Result.Block.Text))
	}
	label, gist := summary(item)
	if failedCall(item) {
		label += " (failed)"
	}
	if body == "" {
		return "*" + plain(label) + "*"
	}
	return fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n\n</details>", html.EscapeString(strings.TrimSpace(label+" "+gist)), body)
}

// summary is the line that a block is folded behind.
func summary(item reading.Item) (label, gist string) {
	b := item.Block
	if label, gist = b.Label(), b.Gist; b.Kind == session.Shell {
		label = "$"
	}
	if gist == "" && b.Kind != session.Compaction {
		gist, _, _ = strings.Cut(strings.TrimSpace(b.Text), "\n")
		if gist != "" && b.Kind != session.Shell && !b.Failed {
			label += ":"
		}
	}
	return label, term.Fit(gist, 160)
}

func failedCall(item reading.Item) bool {
	return item.Block.Failed || item.Result != nil && item.Result.Block.Failed
}

// plain escapes one line so that it reads as typed.
func plain(line string) string {
	var escaped strings.Builder
	for _, r := range line {
		if strings.ContainsRune("\\`*_[]<>&#~|", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// fenced makes a code block that no text can close early.
func fenced(text string) string {
	if text = strings.Trim(text, "\n"); text == "" {
		return ""
	}
	longest := 2
	for at, rest := strings.Index(text, "```"), text; at >= 0; at = strings.Index(rest, "```") {
		run := rest[at:]
		rest = strings.TrimLeft(run, "`")
		longest = max(longest, len(run)-len(rest))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + text + "\n" + fence
}

// inert keeps a text's Markdown but not its power to run, fetch or reach into the
// text after it. What escaping cannot tame becomes a code block.
func inert(text string) string {
	if text = strings.Trim(text, "\n"); isParsable(text) {
		if escaped := escapeMarkup(text); isInert(escaped) {
			return escaped
		}
	}
	return fenced(text)
}

// escapeMarkup escapes tags and images outside code.
func escapeMarkup(text string) string {
	lines, inFence := strings.Split(text, "\n"), false
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inFence = !inFence
		} else if !inFence {
			spans := strings.Split(line, "`")
			for j := 0; j < len(spans); j += 2 {
				spans[j] = strings.ReplaceAll(strings.ReplaceAll(spans[j], "<", `\<`), "![", `!\[`)
			}
			lines[i] = strings.Join(spans, "`")
		}
	}
	return strings.Join(lines, "\n")
}

func isInert(text string) bool {
	source := []byte(text + "\n\n***\n") // an open fence would swallow this rule
	root := markdownParser().Parse(source)
	safe := root.LastChild().Kind() == ast.KindThematicBreak
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) { // fails only if this function does
		switch n := node.(type) {
		case *ast.HTMLBlock, *ast.RawHTML, *ast.Image, *ast.AutoLink, *ast.LinkReferenceDefinition:
			safe = false
		case *ast.Link:
			destination := n.Destination.Value(source)
			safe = safe && (isWebAddress(destination) || !hasScheme(destination))
		}
		return ast.WalkContinue, nil
	})
	return safe
}

// hasScheme tells an address from the path of a file, which may end in a line number.
func hasScheme(destination string) bool {
	head, _, found := strings.Cut(destination, ":")
	return found && !strings.ContainsAny(head, "/.")
}
