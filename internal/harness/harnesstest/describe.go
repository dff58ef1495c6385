package harnesstest

import (
	"fmt"
	"strings"
	"time"

	"skein/internal/catalog"
	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/transcript"
)

// describe spells out every session of a catalogue, as a fixture's want file does.
func describe(home Home, c *catalog.Catalog) string {
	var out strings.Builder
	field := func(name string, value any) {
		if text := fmt.Sprint(value); text != "" && text != "false" && text != "0" {
			fmt.Fprintf(&out, "  %s: %s\n", name, text)
		}
	}
	for _, s := range c.Sessions() {
		fmt.Fprintf(&out, "session %s\n", s.ID)
		field("title", s.Label())
		field("folder", s.CWD)
		field("branch", s.Summary().Branch)
		field("model", s.Summary().Model)
		field("mode", s.Summary().Mode)
		field("fork of", s.ParentID)
		field("archived", s.Archived)
		field("subagents", len(s.Helpers))
		field("started, human, active", clock(s.Started())+" "+clock(s.LastPrompt())+" "+clock(s.LastActive))
		field("prompts", s.Summary().Prompts)
		field("tokens", s.Tokens().Total())
		field("files", strings.Join(s.Files(), " "))
		describeEntries(home, c, s, &out)
	}
	for _, t := range c.Transcripts {
		field("skipped records", t.Skips().Count)
		field("unknown format", t.Summary().Unknown)
	}
	return out.String()
}

func clock(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.UTC().Format("15:04")
}

// describeEntries lists the blocks that are shown, those of abandoned branches after an x.
func describeEntries(home Home, c *catalog.Catalog, s *catalog.Session, out *strings.Builder) {
	tr, err := transcript.Open(home.Context(), c, s.Transcript)
	home.Check(err)
	var nodes []int32
	for i, node := range tr.Tree.Nodes {
		if node.Kinds != 0 {
			nodes = append(nodes, int32(i))
		}
	}
	entries, err := tr.Load(nodes, harness.Full)
	home.Check(err)
	for _, entry := range entries {
		for _, block := range entry.Blocks {
			if !block.Echo {
				fmt.Fprintf(out, "  %s\n", describeBlock(entry, block))
			}
		}
	}
}

func describeBlock(entry transcript.Entry, block session.Block) string {
	words := []string{"|", block.Kind.String()}
	if entry.Abandoned {
		words[0] = "x"
	}
	if entry.Agent != "" {
		words = append(words, "of", entry.Agent)
	}
	if block.Kind == session.ToolCall {
		words = append(words, block.Tool)
	}
	if block.Failed {
		words = append(words, "failed")
	}
	return fmt.Sprintf("%s %q", strings.Join(words, " "), block.Text)
}
