package mockmodel

import (
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
)

// post may run beside the test, so it reports a failure as status 0.
func post(s *Server, path, body string) (status int, text string) {
	response, err := http.Post(s.URL+path, "application/json", strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(data)
}

func ask(s *Server, prompt string) (status int, text string) {
	return post(s, "/v1/chat/completions", `{"messages":[{"role":"user","content":`+quote(prompt)+`}]}`)
}

func TestProtocolsReadAlike(t *testing.T) {
	bodies := map[string]string{
		"/v1/messages": `{"model":"m","system":"Be brief.","tools":[{"name":"sh"}],"messages":[
			{"role":"user","content":"go"},
			{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"sh","input":{}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":"out"}]}]}`,
		"/v1/responses": `{"model":"m","instructions":"Be brief.","tools":[{"type":"function","name":"sh"}],"input":[
			{"role":"user","content":[{"type":"input_text","text":"go"}]},
			{"type":"function_call","call_id":"c","name":"sh","arguments":"{}"},
			{"type":"function_call_output","call_id":"c","output":"out"}]}`,
		"/v1/chat/completions": `{"model":"m","tools":[{"function":{"name":"sh"}}],"messages":[
			{"role":"system","content":"Be brief."},{"role":"user","content":"go"},
			{"role":"assistant","content":null,"tool_calls":[{"id":"c","function":{"name":"sh","arguments":"{}"}}]},
			{"role":"tool","tool_call_id":"c","content":"out"}]}`,
		"/v1beta/models/m:generateContent": `{"systemInstruction":{"parts":[{"text":"Be brief."}]},
			"tools":[{"functionDeclarations":[{"name":"sh"}]}],"contents":[
			{"role":"user","parts":[{"text":"go"}]},
			{"role":"model","parts":[{"functionCall":{"id":"c","name":"sh","args":{}}}]},
			{"role":"user","parts":[{"functionResponse":{"id":"c","name":"sh","response":{"output":"out"}}}]}]}`,
	}
	for path, body := range bodies {
		s := Start(t)
		if _, text := post(s, path, body); !strings.Contains(text, `"done: out"`) || path != "/v1/responses" && !json.Valid([]byte(text)) {
			t.Errorf("%s answered %s", path, text)
		}
		want := Request{Model: "m", System: "Be brief.\n", Tools: []string{"sh"}, Body: []byte(body), Messages: []Message{
			{Role: User, Text: "go"},
			{Role: Assistant, Calls: []Call{{ID: "c", Name: "sh", Arguments: "{}"}}},
			{Role: Tool, Text: "out", CallID: "c"},
		}}
		if got := s.Wait(Any); !reflect.DeepEqual(got, want) {
			t.Errorf("%s was read as %v with system %q, want %v", path, got, got.System, want)
		}
	}
}

func TestScript(t *testing.T) {
	user := func(text string) Message { return Message{Role: User, Text: text} }
	script := user("@@tool sh {\"n\":1} ignored\n@@tool report {\"task\":\"@@say inner\"}\n@@say finished")
	result := Message{Role: Tool, Text: "out"}
	for _, c := range []struct {
		want     string
		messages []Message
	}{
		{"ack: two", []Message{user("one\ntwo\n<system-reminder>hm</system-reminder>")}},
		{"recall: a | b", []Message{user("a"), user("b"), user("@@recall")}},
		{"tools: sh mcp_report", []Message{user("@@tools")}},
		{"no such tool: nope", []Message{user("@@tool nope")}},
		{`sleep needs seconds, not "long"`, []Message{user("@@sleep long")}},
		{`sh{"n":1}`, []Message{script}},
		{`mcp_report{"task":"@@say inner"}`, []Message{script, result, user("<notice>injected</notice>")}},
		{"finished", []Message{script, result, result}},
		{"ack: <mail>hi</mail>", []Message{user("@@say x"), {Role: Assistant, Text: "x"}, user("<mail>hi</mail>")}},
	} {
		next := play(Request{Tools: []string{"sh", "mcp_report"}, Messages: c.messages})
		if got := next.text + next.call.Name + next.call.Arguments; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestHoldKeepsBackOnlyItsReply(t *testing.T) {
	s := Start(t)
	release := s.Hold(Prompted("slow"))
	held := make(chan string, 1)
	go func() {
		_, text := ask(s, "slow")
		held <- text
	}()
	s.Wait(Prompted("slow"))
	if _, text := ask(s, "quick"); !strings.Contains(text, "ack: quick") || len(held) > 0 {
		t.Fatalf("the other reply is %s, and %d held replies came early", text, len(held))
	}
	release()
	if text := <-held; !strings.Contains(text, "ack: slow") {
		t.Errorf("the released reply is %s", text)
	}
}

func TestFailAndAnswerLastUntilStopped(t *testing.T) {
	s := Start(t)
	stop := s.Fail(Any, http.StatusTooManyRequests)
	if status, _ := ask(s, "hi"); status != http.StatusTooManyRequests {
		t.Errorf("status %d while failing", status)
	}
	stop()
	s.Answer(Prompted("hi"), "canned")
	if status, text := ask(s, "hi"); status != http.StatusOK || !strings.Contains(text, `"canned"`) {
		t.Errorf("status %d and %s afterwards", status, text)
	}
}
