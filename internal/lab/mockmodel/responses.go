package mockmodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type responsesRequest struct {
	Model        string
	Instructions string
	Input        []struct {
		Type, Role      string
		Content, Output content
		CallID          string `json:"call_id"`
		Name, Input     string
		Arguments       json.RawMessage // a string, except in calls of built-in tools
		Tools           []responsesTool // Codex offers tools here to newer models
	}
	Tools []responsesTool
	Text  outputFormat
}

// responsesTool is a tool, or a namespace that holds tools.
type responsesTool struct {
	Type, Name string
	Tools      []responsesTool
	namespace  string
}

// fullName tells apart tools of one name, such as Codex's own spawn_agent and an MCP server's.
func (t responsesTool) fullName() string {
	if t.namespace == "" {
		return t.Name
	}
	return strings.TrimSuffix(t.namespace, "__") + "__" + t.Name
}

func (q *responsesRequest) offered() []responsesTool {
	listed := slices.Clone(q.Tools)
	for _, item := range q.Input {
		listed = append(listed, item.Tools...)
	}
	var tools []responsesTool
	for _, tool := range listed {
		for _, member := range tool.Tools {
			member.namespace = tool.Name
			tools = append(tools, member)
		}
		if tool.Name != "" && tool.Tools == nil {
			tools = append(tools, tool)
		}
	}
	return tools
}

func (q *responsesRequest) neutral() (Request, bool) {
	r := Request{Model: q.Model}
	r.add("system", Message{Text: q.Instructions})
	for _, tool := range q.offered() {
		r.Tools = append(r.Tools, tool.fullName())
	}
	for _, item := range q.Input {
		switch {
		case strings.HasSuffix(item.Type, "_call"):
			var arguments string
			if json.Unmarshal(item.Arguments, &arguments) != nil {
				arguments = cmp.Or(item.Input, string(item.Arguments))
			}
			r.add("assistant", Message{Calls: []Call{{ID: item.CallID, Name: item.Name, Arguments: arguments}}})
		case strings.HasSuffix(item.Type, "_call_output"):
			r.add("tool", Message{Text: item.Output.text(), CallID: item.CallID})
		case item.Role != "":
			r.add(item.Role, Message{Text: item.Content.text()})
		}
	}
	return r, q.Text.isJSON()
}

func (q *responsesRequest) respond(w http.ResponseWriter, next reply) {
	item := fmt.Sprintf(`{"type":"message","id":%q,"role":"assistant","content":[{"type":"output_text","text":%s}]}`,
		newID("msg_"), quote(next.text))
	for _, tool := range q.offered() {
		if tool.fullName() == next.call.Name {
			item = tool.item(next.call)
		}
	}
	id := newID("resp_")
	writeEvent(w, "response.created", `"response":{"id":%q}`, id)
	writeEvent(w, "response.output_item.done", `"output_index":0,"item":%s`, item)
	writeEvent(w, "response.completed", `"response":{"id":%q,"usage":{"input_tokens":%d,"output_tokens":%d,"total_tokens":%d}}`,
		id, InputTokens, OutputTokens, InputTokens+OutputTokens)
}

// item writes a call of the tool. A free-text tool, such as apply_patch, is scripted as {"input": "TEXT"}.
func (t responsesTool) item(call Call) string {
	fields := fmt.Sprintf(`"call_id":%q,"name":%s`, call.ID, quote(t.Name))
	if t.namespace != "" {
		fields += `,"namespace":` + quote(t.namespace)
	}
	var free struct{ Input string }
	if t.Type == "custom" && json.Unmarshal([]byte(call.Arguments), &free) == nil {
		return fmt.Sprintf(`{"type":"custom_tool_call","id":%q,%s,"input":%s}`, newID("ctc_"), fields, quote(free.Input))
	}
	return fmt.Sprintf(`{"type":"function_call","id":%q,%s,"arguments":%s}`, newID("fc_"), fields, quote(call.Arguments))
}
