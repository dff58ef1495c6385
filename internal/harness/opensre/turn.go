package opensre

import (
	"math"
	"strings"

	"skein/internal/harness/decode"
	"skein/internal/session"
)

// isTyped tells a turn for the model from a slash or shell command.
func isTyped(kind string) bool {
	return kind == "" || kind == "chat" || kind == "cli_agent" || kind == "follow_up" || kind == "alert"
}

// isSlashCommand tells "/status web" from "/var/log is full".
func isSlashCommand(text string) bool {
	name, _, _ := strings.Cut(text, " ")
	return strings.LastIndexByte(name, '/') == 0
}

// stub decodes the note of what was typed, which is usually written before the turn's messages.
func (m *memo) stub(d *decode.Decoder, kind, text string) {
	switch {
	case kind == "incoming_alert":
		d.Add(session.Message, text)
	case !isTyped(kind), kind == "cli_agent" && isSlashCommand(text):
		m.flags |= commanded
		d.Add(session.Command, text)
	case m.has(announced) && m.prompt == promptHash(text):
		m.complete(d, text)
		m.pending = 1
	case m.has(messageFirst) && (m.prompt == promptHash(text) || !m.has(answered)):
		m.flags &^= messageFirst
		d.Add(session.Prompt, text).Echo = true
	// When a tool has left a stub of its own, the turn's is written again at the end.
	case m.has(commanded|calledTools) && !m.has(answered) && m.prompt == promptHash(text):
		d.Add(session.Prompt, text).Echo = true
	default:
		m.pending = min(m.pending, math.MaxUint8-1) + 1
		m.open(d, text)
	}
}

func (m *memo) open(d *decode.Decoder, prompt string) {
	m.flags, m.prompt = m.flags&^(messageFirst|commanded|calledTools|answered|mirrored|announced), promptHash(prompt)
	d.Add(session.Prompt, prompt)
}

// announce opens a turn whose first call comes before any other record of its prompt.
func (m *memo) announce(d *decode.Decoder, intent *decode.Value) {
	text := d.Text(intent, "user_text")
	isOpen := m.prompt != 0 && !m.has(answered) && (m.pending > 0 || m.prompt == promptHash(text))
	if text == "" || isOpen || intent.GetInt("seq") > 1 || isSlashCommand(text) || strings.HasPrefix(text, "!") {
		return
	}
	m.open(d, text)
	m.flags |= announced
	d.ID, d.Time = d.MintID(decode.Str(intent, "id"), 0), decode.Time(intent, "timestamp")
	d.Emit()
}

// complete gives an announced prompt its whole text. The record then goes on without it.
func (m *memo) complete(d *decode.Decoder, text string) {
	m.flags &^= announced
	entry, op, parent := d.Entry, d.Op, d.Parent
	d.Add(session.Prompt, text).Echo = true
	d.EmitOp(session.RevisePrompt, "")
	d.ID, d.Time, d.Op, d.Parent = entry.ID, entry.Time, op, parent
}

func (m *memo) message(d *decode.Decoder, v *decode.Value) {
	content, metadata := v.Get("content"), v.Get("metadata")
	switch decode.Str(v, "role") {
	case "user":
		m.userMessage(d, d.Content(content), metadata)
		if system := metadata.Get("system_prompt"); system != nil {
			d.AddText(session.System, system)
		}
	case "assistant":
		if !isTyped(decode.Str(metadata, "kind")) || m.has(mirrored) { // what a command printed
			d.AddText(session.Injected, content)
			return
		}
		m.flags |= answered
		d.Model, d.Request = decode.Str(metadata, "model"), d.ID
		d.Facts.Model = d.Model
		d.AddText(session.Reply, content)
	case "system":
		d.AddText(session.System, content)
	}
}

func (m *memo) userMessage(d *decode.Decoder, text string, metadata *decode.Value) {
	own := m.prompt == promptHash(text)
	switch m.flags &^= mirrored; {
	case !isTyped(decode.Str(metadata, "kind")), (m.has(commanded) || m.pending > 0) && !own && isSlashCommand(text):
		m.flags |= mirrored
	case metadata.GetBool("carried"):
		d.Add(session.Prompt, text)
	case m.has(announced) && own:
		m.complete(d, text)
		m.flags |= messageFirst
	case m.pending > 0: // the stub is the prompt already, though perhaps a shortened one
		d.Add(session.Prompt, text).Echo = true
		if m.pending--; own && metadata.Exists("turn_id") { // written with its turn, so earlier stubs will get none
			m.pending = 0
		}
	default:
		m.open(d, text)
		m.flags |= messageFirst
	}
}
