package equip

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"skein/internal/harness"
	"skein/internal/safefile"
)

//go:embed bridge.js
var bridge string

const mailbox = "mailbox"

// Bridge writes a module for a CLI that loads JavaScript, and returns its path.
// The module's source can use kit, report and receive, which bridge.js describes.
func Bridge(kit harness.Kit, source string) (string, error) {
	declared := JSON(struct {
		Name     string   `json:"name"`
		Hook     []string `json:"hook"`
		Server   []string `json:"server"`
		Briefing string   `json:"briefing"`
		Mailbox  string   `json:"mailbox"`
	}{harness.ServerName, kit.Hook, kit.Server, kit.Briefing, filepath.Join(kit.Folder, mailbox)})
	return kit.Write("skein.js", []byte("const kit = "+string(declared)+";\n"+bridge+source))
}

// BridgeSignal reads what a module has reported, under the events' own names.
func BridgeSignal(event string, payload []byte) (harness.Signal, bool) {
	var told struct{ Session, Detail string }
	err := json.Unmarshal(payload, &told)
	switch signal := (harness.Signal{Event: harness.Event(event), Session: told.Session, Detail: told.Detail}); signal.Event {
	case harness.Opened, harness.Busy, harness.Asking, harness.Stopped, harness.Interrupted, harness.Compacted, harness.Closed:
		return signal, err == nil
	}
	return harness.Signal{}, false
}

// Post drops a letter in a module's mailbox and waits until it is collected.
// A folder of files, unlike a socket, works at a path of any length.
func Post(ctx context.Context, to harness.Address, text string) error {
	box := filepath.Join(to.Folder, mailbox)
	if _, err := os.Stat(box); to.Folder == "" || err != nil {
		return harness.ErrNoChannel
	}
	letter := filepath.Join(box, rand.Text()+".json")
	if err := safefile.Replace(letter, JSON(struct {
		Session string `json:"session"`
		Text    string `json:"text"`
	}{to.Session, text})); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for pause := time.Millisecond; ctx.Err() == nil; pause = min(2*pause, 20*time.Millisecond) {
		time.Sleep(pause)
		if _, err := os.Stat(letter); err != nil {
			return nil
		}
	}
	if err := os.Remove(letter); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return harness.ErrNoChannel
}
