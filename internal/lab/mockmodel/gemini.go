package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
)

type geminiRequest struct {
	path              string // ends in MODEL:METHOD
	SystemInstruction struct{ Parts content }
	Contents          []struct {
		Role  string
		Parts []struct {
			Text                           string
			FunctionCall, FunctionResponse *geminiFunction
		}
	}
	Tools []struct{ FunctionDeclarations []geminiFunction }
}

// geminiFunction is a tool on offer, a call of one, or its result.
type geminiFunction struct {
	ID, Name       string
	Args, Response json.RawMessage
}

func (f *geminiFunction) result() string {
	var response struct{ Output string }
	if json.Unmarshal(f.Response, &response) == nil && response.Output != "" {
		return response.Output
	}
	return string(f.Response)
}

func (g *geminiRequest) neutral() (Request, bool) {
	var r Request
	r.Model, _, _ = strings.Cut(path.Base(g.path), ":")
	r.add("system", Message{Text: g.SystemInstruction.Parts.text()})
	for _, group := range g.Tools {
		for _, tool := range group.FunctionDeclarations {
			r.Tools = append(r.Tools, tool.Name)
		}
	}
	for _, c := range g.Contents {
		var texts content
		var calls []Call
		for _, part := range c.Parts {
			texts = append(texts, block{Text: part.Text})
			if f := part.FunctionCall; f != nil {
				calls = append(calls, Call{ID: f.ID, Name: f.Name, Arguments: string(f.Args)})
			}
			if f := part.FunctionResponse; f != nil {
				r.add("tool", Message{Text: f.result(), CallID: f.ID})
			}
		}
		r.add(c.Role, Message{Text: texts.text(), Calls: calls})
	}
	return r, false
}

func (g *geminiRequest) respond(w http.ResponseWriter, next reply) {
	part := `{"text":` + quote(next.text) + `}`
	if call := next.call; call.Name != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%s,"args":%s}}`, quote(call.Name), call.Arguments)
	}
	response := fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],`+
		`"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d}}`,
		part, InputTokens, OutputTokens, InputTokens+OutputTokens)
	if strings.Contains(g.path, ":stream") {
		writeData(w, response)
	} else {
		writeJSON(w, response)
	}
}
