package opencode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/harness/decode"
)

// Ask implements harness.Asker. An agent's own rules beat all others, so it defines one for the run.
func (h Harness) Ask(ctx context.Context, draft harness.NewSession) (answer harness.Answer, err error) {
	const variable = "OPENCODE_CONFIG_CONTENT"
	settings, err := fastjson.ParseBytes(decode.Plain([]byte(cmp.Or(draft.Env.Get(variable), "{}"))))
	if err != nil {
		return answer, fmt.Errorf("%s is not JSON: %w", variable, err)
	}
	settings.Set("agent", fastjson.MustParse(`{"skein":{"mode":"primary","permission":{"*":"deny"}}}`))
	c := helper(draft, "run", "--format", "json", "--agent", "skein", "--title", "skein summary")
	c.Flag(draft.Options, h.lastModel(draft), "--model")
	c.Set = append(c.Set, variable+"="+settings.String())
	printed, err := c.Output(ctx, draft.Env, draft.Prompt)
	for line := range strings.Lines(printed) {
		event, _ := fastjson.Parse(line)
		answer.Left = cmp.Or(answer.Left, decode.Str(event, "sessionID"))
		switch decode.Str(event, "type") {
		case "text":
			answer.Text += decode.Str(event, "part", "text")
		case "error":
			err = c.Failure(ctx, errors.New("the model gave an error"), decode.Str(event, "error", "data", "message"))
		}
	}
	return answer, err
}
