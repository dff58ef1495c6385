package catalog

import "context"

// Glance is Identify for a reader that cannot wait: it reads only the head of what changed.
func (c *Catalog) Glance(ctx context.Context) error {
	var unknown []*Transcript
	for _, t := range c.Transcripts {
		if t.depth == unread && t.Err == nil && t.Source.Owner == "" {
			unknown = append(unknown, t)
		}
	}
	return c.each(ctx, unknown, func(t *Transcript) { c.peek(ctx, t) })
}
