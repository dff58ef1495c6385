package mockmodel

import (
	"fmt"
	"net/http"
	"time"
)

type chatRequest struct {
	Model    string
	Stream   bool
	Messages []struct {
		Role       string
		Content    content
		ToolCallID string     `json:"tool_call_id"`
		ToolCalls  []chatTool `json:"tool_calls"`
	}
	Tools []chatTool
}

// chatTool is a tool on offer or a call of one.
type chatTool struct {
	ID       string
	Function struct{ Name, Arguments string }
}

func (c *chatRequest) neutral() (Request, bool) {
	r := Request{Model: c.Model}
	for _, tool := range c.Tools {
		if tool.Function.Name != "" {
			r.Tools = append(r.Tools, tool.Function.Name)
		}
	}
	for _, m := range c.Messages {
		message := Message{Text: m.Content.text(), CallID: m.ToolCallID}
		for _, call := range m.ToolCalls {
			message.Calls = append(message.Calls, Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		r.add(m.Role, message)
	}
	return r, false
}

func (c *chatRequest) respond(w http.ResponseWriter, next reply) {
	message, stop := `{"role":"assistant","content":`+quote(next.text)+`}`, "stop"
	if call := next.call; call.Name != "" {
		stop = "tool_calls"
		message = fmt.Sprintf(`{"role":"assistant","content":null,"tool_calls":[{"index":0,"id":%q,"type":"function",`+
			`"function":{"name":%s,"arguments":%s}}]}`, call.ID, quote(call.Name), quote(call.Arguments))
	}
	head := fmt.Sprintf(`"id":%q,"created":%d,"model":%s`, newID("chatcmpl-"), time.Now().Unix(), quote(c.Model))
	usage := fmt.Sprintf(`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}`,
		InputTokens, OutputTokens, InputTokens+OutputTokens)
	if !c.Stream {
		writeJSON(w, fmt.Sprintf(`{%s,"object":"chat.completion","choices":[{"index":0,"message":%s,"finish_reason":%q}],%s}`,
			head, message, stop, usage))
		return
	}
	head += `,"object":"chat.completion.chunk"`
	writeData(w, fmt.Sprintf(`{%s,"choices":[{"index":0,"delta":%s,"finish_reason":null}]}`, head, message))
	writeData(w, fmt.Sprintf(`{%s,"choices":[{"index":0,"delta":{},"finish_reason":%q}],%s}`, head, stop, usage))
	writeData(w, "[DONE]")
}
