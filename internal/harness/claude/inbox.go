package claude

import (
	"context"
	"encoding/json"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/equip"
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
			if alive, _ := record.alive(); alive && acceptsPeers(root, record.pid, to.Folder) {
				return record.inbox
			}
		}
	}
	return ""
}

// acceptsPeers reports whether a message would get through. One that bypasses permissions opens a dialog
// for each, unless the person has said to accept them. That would admit any other session too, so skein does not.
func acceptsPeers(root string, pid int, launchFolder string) bool {
	var chosen struct {
		CrossSessionInbound string
		Permissions         struct{ DefaultMode string }
	}
	project := filepath.Join(proc.Process{PID: pid}.Env().Dir, ".claude")
	decode.Settings(&chosen, filepath.Join(root, "settings.json"), filepath.Join(project, "settings.json"),
		filepath.Join(project, "settings.local.json"), filepath.Join(launchFolder, "settings.json"))
	if chosen.CrossSessionInbound != "" {
		return chosen.CrossSessionInbound == "accept"
	}
	running, _ := proc.NewTable().Running("claude")
	i := slices.IndexFunc(running, func(p proc.Process) bool { return p.PID == pid })
	if i < 0 {
		return false
	}
	flags := equip.Flags(&harness.Command{Argv: running[i].Argv})
	bypasses := func(arg string) bool {
		return strings.HasSuffix(arg, "bypassPermissions") || strings.HasSuffix(arg, "dangerously-skip-permissions")
	}
	return !slices.ContainsFunc(flags, bypasses) && (!bypasses(chosen.Permissions.DefaultMode) || harness.Options{Args: flags}.Passes("--permission-mode"))
}
