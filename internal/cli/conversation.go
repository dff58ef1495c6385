package cli

import (
	"context"

	"skein/internal/core"
	"skein/internal/reading"
)

// read opens the transcript that a REF names.
func (a *app) read(ctx context.Context, text string) (*core.Core, core.Conversation, error) {
	c, ref, err := a.resolve(ctx, text)
	if err != nil {
		return nil, core.Conversation{}, err
	}
	conversation, err := c.Read(ctx, ref)
	return c, conversation, err
}

func (a *app) warnOfDamage(conversation core.Conversation) {
	if damage := conversation.Damage(); damage != "" {
		a.Warn(damage)
	}
}

func (a *app) readingWidth() int {
	const widest = 120
	if a.OutIsTerminal {
		return min(a.Width, widest)
	}
	return 0
}

func join(lines []reading.Line) (text []byte) {
	for _, line := range lines {
		text = append(append(text, line.Text...), '\n')
	}
	return text
}
