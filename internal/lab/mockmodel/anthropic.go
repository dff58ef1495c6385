package mockmodel

import (
	"fmt"
	"net/http"
)

type anthropicRequest struct {
	Model    string
	Stream   bool
	System   content
	Messages []struct {
		Role    string
		Content content
	}
	Tools        []struct{ Name string }
	OutputConfig outputFormat `json:"output_config"`
}

func (a *anthropicRequest) neutral() (Request, bool) {
	r := Request{Model: a.Model}
	r.add("system", Message{Text: a.System.text()})
	for _, tool := range a.Tools {
		r.Tools = append(r.Tools, tool.Name)
	}
	for _, m := range a.Messages {
		message := Message{Text: m.Content.text()}
		for _, b := range m.Content {
			switch b.Type {
			case "tool_use":
				message.Calls = append(message.Calls, Call{ID: b.ID, Name: b.Name, Arguments: string(b.Input)})
			case "tool_result":
				r.add("tool", Message{Text: b.Content.text(), CallID: b.ToolUseID})
			}
		}
		r.add(m.Role, message)
	}
	return r, a.OutputConfig.isJSON()
}

func (a *anthropicRequest) respond(w http.ResponseWriter, next reply) {
	// A block is its head and a value, which a stream sends as empty and then as a delta.
	head, empty, value, stop := `{"type":"text","text":`, `""`, quote(next.text), "end_turn"
	delta := `{"type":"text_delta","text":` + value + `}`
	if call := next.call; call.Name != "" {
		head = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%s,"input":`, call.ID, quote(call.Name))
		empty, value, stop = "{}", call.Arguments, "tool_use"
		delta = `{"type":"input_json_delta","partial_json":` + quote(value) + `}`
	}
	message := func(blocks, stop string) string {
		return fmt.Sprintf(`{"id":%q,"type":"message","role":"assistant","model":%s,"content":[%s],"stop_reason":%s,`+
			`"stop_sequence":null,"usage":{"input_tokens":%d,"output_tokens":%d}}`,
			newID("msg_"), quote(a.Model), blocks, stop, InputTokens, OutputTokens)
	}
	if !a.Stream {
		writeJSON(w, message(head+value+"}", quote(stop)))
		return
	}
	writeEvent(w, "message_start", `"message":%s`, message("", "null"))
	writeEvent(w, "content_block_start", `"index":0,"content_block":%s%s}`, head, empty)
	writeEvent(w, "content_block_delta", `"index":0,"delta":%s`, delta)
	writeEvent(w, "content_block_stop", `"index":0`)
	writeEvent(w, "message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, OutputTokens)
	writeEvent(w, "message_stop", "")
}
