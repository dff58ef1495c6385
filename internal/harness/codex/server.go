package codex

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"skein/internal/harness"
)

type request struct {
	ID     int    `json:"id,omitempty"`
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

type threadParams struct {
	ThreadID     string `json:"threadId"`
	Name         string `json:"name,omitempty"`
	CWD          string `json:"cwd,omitempty"`
	Model        string `json:"model,omitempty"`
	Sandbox      string `json:"sandbox,omitempty"`
	Approval     string `json:"approvalPolicy,omitempty"`
	ExcludeTurns bool   `json:"excludeTurns,omitempty"`
}

type response struct {
	ID     int
	Method string
	Result struct{ Thread struct{ ID string } }
	Error  *struct{ Message string }
}

// forkByServer has Codex fork a session over standard input and output. Unlike
// `codex fork`, that tells the new id at once. No model is called.
func forkByServer(ctx context.Context, draft harness.NewSession) (id string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	c := command(draft.Parent.Source.Root, harness.Options{Env: draft.Env, Dir: draft.Dir}, "app-server")
	process := c.Process(ctx, draft.Env)
	var stderr strings.Builder
	process.Stderr = &stderr
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, process.Start()); err != nil {
		return "", c.Failure(ctx, err, "")
	}
	id, err = converse(json.NewEncoder(input), json.NewDecoder(output), draft)
	input.Close()
	_ = process.Wait() // the fork stays locked until the server has gone, however it ends
	if err != nil {
		return "", c.Failure(ctx, err, stderr.String())
	}
	return id, nil
}

func converse(to *json.Encoder, from *json.Decoder, draft harness.NewSession) (string, error) {
	call := func(r request) (response, error) {
		for err := to.Encode(r); ; {
			var answer response
			if err != nil || r.ID == 0 {
				return answer, err
			}
			if err = from.Decode(&answer); err == nil && answer.ID == r.ID && answer.Method == "" {
				if answer.Error != nil {
					err = errors.New(answer.Error.Message)
				}
				return answer, err
			}
		}
	}
	sandbox, approval := policy(draft.Parent.Mode, draft.Permissions)
	var forked response
	var err error
	for _, r := range []request{
		{1, "initialize", json.RawMessage(`{"clientInfo":{"name":"skein","version":"1"},"capabilities":{"experimentalApi":true}}`)},
		{0, "initialized", nil},
		{2, "thread/fork", threadParams{ThreadID: draft.Parent.ID, CWD: draft.Dir, Model: draft.Model, Sandbox: sandbox, Approval: approval, ExcludeTurns: true}},
	} {
		if forked, err = call(r); err != nil {
			return "", err
		}
	}
	id := forked.Result.Thread.ID
	if id == "" {
		return "", errors.New("it gave no id for the fork")
	}
	if draft.Name != "" {
		_, _ = call(request{3, "thread/name/set", threadParams{ThreadID: id, Name: draft.Name}}) // skein keeps the name too
	}
	return id, nil
}
