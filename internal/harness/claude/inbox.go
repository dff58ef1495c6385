package claude

import (
	"context"
	"encoding/json"
	"net"
	"time"

	"skein/internal/harness"
	"skein/internal/proc"
)

// Send implements harness.Messenger. The inbox is a socket that the process's record names.
// Claude Code tells its model that the text is a peer's, and keeps it back while a dialog is open.
func (h Harness) Send(ctx context.Context, to harness.Address, text string) error {
	const patience = 3 * time.Second
	inbox := h.inbox(to)
	if inbox == "" {
		return harness.ErrNoChannel
	}
	conn, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, "unix", inbox)
	if err != nil {
		return harness.ErrNoChannel
	}
	defer conn.Close()
	var line struct {
		Type    string `json:"type"`
		Message struct {
			Role    string `json:"role"`
			Content string `json:"content"`
		} `json:"message"`
	}
	line.Type, line.Message.Role, line.Message.Content = "user", "user", text
	if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	return json.NewEncoder(conn).Encode(line)
}

func (h Harness) inbox(to harness.Address) string {
	for _, root := range h.Roots(to.Env) {
		for _, record := range processRecords(root) {
			if record.pid != to.PID && (proc.Process{PID: record.pid}).Parent() != to.PID { // a launcher's child
				continue
			}
			if alive, _ := record.alive(); alive {
				return record.inbox
			}
		}
	}
	return ""
}
