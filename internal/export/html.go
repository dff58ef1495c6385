package export

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"

	"skein/internal/reading"
	"skein/internal/session"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

type pageHead struct {
	Title, About, Policy string
	Style                template.CSS
}

// pageItem is an item as the template needs it.
type pageItem struct {
	reading.Item
	Anchor        bool // the first of its entry
	Label, Gist   string
	Failed        bool
	Reply         template.HTML
	Input, Output []excerpt
}

// excerpt is preformatted text, under a name if it has one.
type excerpt struct {
	Name  string
	Lines []run
}

// run is text of one class: added, removed or neither.
type run struct{ Class, Text string }

func writeHTML(out *bufio.Writer, d document) error {
	page, err := template.New("").Parse(pageSource)
	if err != nil {
		return err
	}
	style := strings.ReplaceAll(pageStyle, "\r", "") // a browser drops these before it hashes
	sum := sha256.Sum256([]byte(style))
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	if err := page.ExecuteTemplate(out, "head", pageHead{d.title(), d.about(), policy, template.CSS(style)}); err != nil {
		return err
	}
	var last *reading.Entry
	for item, err := range reading.Items(d.events) {
		if err == nil && !item.Pause {
			err = writeItem(out, page, pageItem{Item: item, Anchor: item.Entry != last})
		}
		if err != nil {
			return err
		}
		if item.Block != nil {
			last = item.Entry
		}
	}
	return page.ExecuteTemplate(out, "foot", nil)
}

func writeItem(out *bufio.Writer, page *template.Template, item pageItem) (err error) {
	switch b := item.Block; {
	case b == nil:
		return page.ExecuteTemplate(out, "mark", item)
	case b.Kind == session.Reply:
		if item.Reply, err = render(b.Text); err != nil {
			return err
		}
	case b.Kind != session.Prompt && b.Kind != session.Command:
		item.Label, item.Gist = summary(item.Item)
		item.Failed, item.Input = failedCall(item.Item), excerpts(b)
		if item.Result != nil {
			item.Output = excerpts(item.Result.Block)
		}
	}
	return page.ExecuteTemplate(out, "block", item)
}

func excerpts(b *reading.Block) (all []excerpt) {
	arguments := b.Arguments
	if arguments == nil {
		arguments = []reading.Argument{{Value: b.Text}}
	}
	for _, a := range arguments {
		if text := strings.Trim(a.Value, "\n"); text != "" {
			all = append(all, excerpt{a.Name, runs(text)})
		}
	}
	return all
}

// runs picks out the changed lines of a patch.
func runs(text string) (all []run) {
	if !strings.HasPrefix(text, "*** Begin Patch") && !strings.HasPrefix(text, "@@") && !strings.Contains(text, "\n@@") {
		return []run{{Text: text}}
	}
	for line := range strings.Lines(text) {
		switch line[0] {
		case '+':
			all = append(all, run{"added", line})
		case '-':
			all = append(all, run{"removed", line})
		default:
			all = append(all, run{"", line})
		}
	}
	return all
}
