package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"skein/internal/core"
	"skein/internal/harness"
	"skein/internal/session"
	"skein/internal/transcript"
)

func (a Agent) output(ctx context.Context, request AgentRequest) (string, error) {
	const entries = 80
	l, m, err := a.addressee(request.Agent)
	if err != nil {
		return "", err
	}
	c, err := core.Open(a.options)
	if err != nil {
		return "", err
	}
	defer c.Close()
	heading := fmt.Sprintf("%s is %s.", signature(m), a.stateOf(ctx, l, m))
	s := sessionOf(ctx, c, m)
	if s == nil {
		return heading + " It has no transcript yet.", nil
	}
	t, err := transcript.Open(ctx, c.Catalog, s.Transcript)
	if err != nil {
		return "", err
	}
	nodes := transcript.Nodes(t.Active)
	last, err := t.Load(nodes[max(0, len(nodes)-entries):], harness.Text)
	passages, cut := tail(last)
	if cut || len(nodes) > entries {
		heading += " Earlier entries are left out; all are in: skein log " + s.Ref()
	}
	return paragraphs(append([]string{heading}, passages...)...), err
}

// tail words the last of some entries, within a size that no CLI cuts.
func tail(entries []transcript.Entry) (passages []string, cut bool) {
	const spoken, tooling = 6000, 400
	room := 12000
	for _, entry := range slices.Backward(entries) {
		for _, block := range slices.Backward(entry.Blocks) {
			if block.Echo || block.Kind == session.Thinking || !block.Kind.IsConversation() && block.Kind != session.Failure {
				continue
			}
			longest := spoken
			if block.Kind == session.ToolCall || block.Kind == session.ToolResult {
				longest = tooling
			}
			passage := fmt.Sprintf("[%s] %s", strings.TrimSpace(block.Kind.String()+" "+block.Tool), ends(core.View{}.Text(cmp.Or(block.Text, "-")), longest))
			if room -= len(passage); room < 0 {
				return passages, true
			}
			passages = slices.Insert(passages, 0, passage)
		}
	}
	return passages, false
}
