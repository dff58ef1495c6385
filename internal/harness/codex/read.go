package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// header is the first record of a file. Later session_meta records came along
// with copied history and describe another session.
type header struct {
	id, cwd, branch string
	parent, owner   string
	mode            string // of storing the history
	helper          bool
	started         time.Time
	base            string // the file that holds the history before this one
	baseEnd         int64
	firstOwn        uint64 // a subagent's lines before this ordinal are its parent's
}

// segment is a file that holds a stretch of the conversation.
type segment struct {
	rollout
	header
	length int64 // how much of the file belongs to the conversation; negative for all
	own    bool
}

// conversation is a session's history in order: the ranges that it inherited, then its own files.
type conversation []segment

// Read implements harness.Harness.
func (h Harness) Read(source *harness.Source, request harness.Request, yield func(*session.Record) bool) (harness.Progress, error) {
	if source.Superseded {
		return decode.Run(request, yield, func(d *decode.Decoder) error { return document(d, source.Path) })
	}
	segments, missing, err := source.Private.(*thread).conversation()
	if err != nil {
		return harness.Progress{}, err
	}
	bases := segments.bases()
	basis := h.Basis(source, bases)
	request.Seal = bind(request.Seal, basis)
	progress, err := decode.Run(request, yield, func(d *decode.Decoder) error {
		if request.From.At == 0 {
			if missing != "" {
				d.Skip("history before the fork or rewind", "its file, "+missing+", is no longer in the store")
			}
			segments.introduce(d)
		}
		parts := make([]decode.Part, len(segments))
		for i, s := range segments {
			parts[i] = decode.Part{Path: s.Path, Length: s.length}
		}
		return d.ReadLines(parts, segments.line)
	})
	progress.Seal, progress.Bases, progress.Basis = bind(progress.Seal, basis), bases, basis
	return progress, err
}

// introduce says whose conversation this is before any inherited line is read.
func (c conversation) introduce(d *decode.Decoder) {
	own := c[slices.IndexFunc(c, func(s segment) bool { return s.own })]
	d.Facts = session.Facts{
		ID: cmp.Or(own.header.id, own.rollout.id), Started: own.started, Helper: own.helper, Owner: own.owner,
	}
	if own.mode != "" && own.mode != "legacy" && own.mode != "paginated" {
		d.Facts.Unknown = fmt.Sprintf("Codex history mode %.20q", own.mode)
	}
	if !own.helper {
		d.Facts.Parent = own.parent
	}
	d.Emit()
}

func (t *thread) conversation() (c conversation, missing string, err error) {
	for _, file := range t.files {
		s := segment{rollout: file, length: file.Size, own: true}
		if strings.HasSuffix(file.Name, ".zst") {
			s.length = -1
		}
		if s.header, err = readHeader(file); err != nil {
			return nil, "", err
		}
		c = append(c, s)
	}
	for c[0].base != "" && c.find(c[0].base) < 0 {
		i := t.locate(c[0].base)
		if i < 0 {
			return c, c[0].base, nil
		}
		base := segment{rollout: t.store[i], length: c[0].baseEnd}
		if base.header, err = readHeader(base.rollout); err != nil {
			return c, c[0].base, nil //nolint:nilerr // the fork's own turns are still worth reading
		}
		c = slices.Insert(c, 0, base)
	}
	return c, "", nil
}

func (c conversation) find(file string) int {
	return slices.IndexFunc(c, func(s segment) bool { return s.segment == file })
}

func readHeader(file rollout) (h header, err error) {
	_, err = decode.Run(harness.Request{Before: 1}, nil, func(d *decode.Decoder) error {
		return d.ReadLines([]decode.Part{{Path: file.Path, Length: -1}}, func(d *decode.Decoder, v *decode.Value) bool {
			if decode.Str(v, "type") == "session_meta" {
				h = parseHeader(d, v.Get("payload"))
			} else if !v.Exists("type") {
				h = parseHeader(d, v)
			}
			return true
		})
	})
	return h, err
}

func parseHeader(d *decode.Decoder, meta *decode.Value) header {
	text := func(keys ...string) string { return strings.Clone(d.Text(meta, keys...)) }
	h := header{
		id: text("id"), cwd: text("cwd"), branch: text("git", "branch"), parent: text("forked_from_id"),
		started: decode.Time(meta, "timestamp"), mode: text("history_mode"),
		base: text("history_base", "thread_id"), baseEnd: meta.GetInt64("history_base", "end_byte_offset"),
		firstOwn: meta.GetUint64("subagent_history_start_ordinal"),
		helper:   text("thread_source") == "subagent" || meta.Exists("source", "subagent") || meta.Exists("source", "internal"),
	}
	if h.helper {
		h.owner = cmp.Or(text("parent_thread_id"), text("source", "subagent", "thread_spawn", "parent_thread_id"), text("session_id"))
	}
	return h
}

// open decodes the start of a segment. One that a rewind began cuts the history at its base.
func (c conversation) open(d *decode.Decoder, index int) {
	s := &c[index]
	if index > 0 && s.own && c[index-1].own {
		if base := c.find(s.base); base >= 0 {
			d.Position = decode.Position(base, s.baseEnd)
		}
		d.EmitOp(session.CutAt, "")
	}
	// An entry without text, so that a later cut at the segment's very start finds its place.
	d.ID, d.Facts.CWD, d.Facts.Branch = d.MintID(s.segment+"#", 0), s.cwd, s.branch
	d.Emit()
}
