// Package export writes a conversation as a document. It streams, and cuts nothing.
package export

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"skein/internal/core"
	"skein/internal/reading"
	"skein/internal/safetext"
	"skein/internal/term"
)

// Format is a kind of document.
type Format struct {
	write func(*bufio.Writer, document) error
}

// document is what every format is written from.
type document struct {
	view         core.View
	conversation core.Conversation
	events       iter.Seq2[reading.Event, error]
}

// Choose returns the format with a name or, given none, the one that a path's extension names. With neither it is Markdown.
func Choose(name, path string) (Format, error) {
	chosen := name
	if name == "" {
		chosen = strings.TrimPrefix(filepath.Ext(path), ".")
	}
	switch strings.ToLower(chosen) {
	case "md", "markdown", "":
		return Format{writeMarkdown}, nil
	case "json":
		return Format{writeJSON}, nil
	case "html", "htm":
		return Format{writeHTML}, nil
	}
	if name == "" {
		return Format{}, fmt.Errorf("the name %s tells no format; end it in .md, .json or .html, or give --format", path)
	}
	return Format{}, fmt.Errorf("%q is not a format; use md, json or html", name)
}

// Write exports the whole of a conversation. A target on an abandoned branch brings those along.
func (f Format) Write(ctx context.Context, w io.Writer, view core.View, v core.Conversation, branches bool) error {
	branches = branches || v.Target >= 0 && !v.Active[v.Target]
	v.Target = -1
	reader, err := reading.NewReader(view, v, reading.Options{Branches: branches})
	if err != nil {
		return err
	}
	events := func(yield func(reading.Event, error) bool) {
		for event, err := range reader.Events() {
			if err == nil {
				err = ctx.Err()
			}
			if !yield(event, err) {
				return
			}
		}
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if err := f.write(out, document{view, v, events}); err != nil {
		return err
	}
	return out.Flush()
}

func (d document) title() string { return term.Fit(d.view.Title(d.conversation.Session), 120) }

func (d document) about() string {
	summary := d.conversation.Source().Summary()
	return term.Dotted(reading.About(d.view, d.conversation), d.view.Label(summary.Model), term.Plural(summary.Prompts, "turn"))
}

func writeJSON(out *bufio.Writer, d document) error {
	head, err := json.Marshal(d.view.JSON(d.conversation.Session))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "{\"session\": %s,\n\"entries\": ", safetext.Block(string(head)))
	if err := reading.WriteArray(out, d.events); err != nil {
		return err
	}
	_, err = out.WriteString("}\n")
	return err
}
