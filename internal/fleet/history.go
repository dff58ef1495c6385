package fleet

// A group's audit history is a file of lines that is only added to:
//
//	2027-01-31T09:30:00.000Z <tab> verdict <tab> reviewer-1 <tab> task 2 at 3f9a1c2: approved
//
// Lines are written inside the transaction that they describe, and count once that has
// recorded the file's new size. Their text is masked, and \n, \t and \\ are escaped.

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skein/internal/core"
)

// The kinds of event.
const (
	eventStart     = "start"
	eventSpawn     = "spawn"
	eventCall      = "call"
	eventRefused   = "refused"
	eventMessage   = "message"
	eventHanded    = "handed"
	eventDelivered = "delivered"
	eventReport    = "report"
	eventTask      = "task"
	eventVerdict   = "verdict"
	eventMerge     = "merge"
	eventGuardrail = "guardrail"
	eventExit      = "exit"
	eventStop      = "stop"
	eventResume    = "resume"
	eventLand      = "land"
	eventClean     = "clean"
	eventRepair    = "repair"
	eventFailure   = "failure"
)

const (
	historyFile = "history"
	historyTime = "2006-01-02T15:04:05.000Z"
	person      = "person"
)

func (l *ledger) log(kind, actor, format string, args ...any) {
	text := core.View{}.Text(fmt.Sprintf(format, args...))
	if strings.ContainsAny(text, "\\\n\t") {
		text = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`).Replace(text)
	}
	l.history = fmt.Appendf(l.history, "%s\t%s\t%s\t%s\n", l.now.UTC().Format(historyTime), kind, core.View{}.Line(actor), text)
}

// note logs one event by itself.
func (f Fleet) note(group, kind, actor, format string, args ...any) error {
	return f.change(group, func(l *ledger) error {
		l.log(kind, actor, format, args...)
		return nil
	})
}

// appendHistory writes over whatever a transaction that never committed has left. A
// history that was cut short must not stop a running group, so the loss becomes an event.
func (f Fleet) appendHistory(l *ledger) error {
	path := f.file(l.ID, historyFile)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if f.historyDamage(l) != "" {
		left, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		events, whole := l.history, int64(bytes.LastIndexByte(left, '\n')+1)
		l.history = nil
		l.log(eventRepair, fromSkein, "%d bytes of the history were lost here", l.AuditSize-whole)
		l.history, l.AuditSize = append(l.history, events...), whole
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(l.history, l.AuditSize)
	l.AuditSize += int64(len(l.history))
	return errors.Join(err, file.Truncate(l.AuditSize), file.Sync(), file.Close())
}

func (f Fleet) historyDamage(l *ledger) string {
	path := f.file(l.ID, historyFile)
	switch info, err := os.Stat(path); {
	case l.AuditSize == 0:
	case err != nil:
		return fmt.Sprintf("its audit history, %s, is missing", f.options.Env.Tilde(path))
	case info.Size() < l.AuditSize:
		return fmt.Sprintf("its audit history, %s, is cut short", f.options.Env.Tilde(path))
	}
	return ""
}

// Event is one line of a history. Its text is safe to print.
type Event struct {
	Time  time.Time `json:"time"`
	Kind  string    `json:"kind"`
	Actor *string   `json:"actor"`
	Text  *string   `json:"text"`
}

// ParseEvent reads a line that History gave.
func ParseEvent(line string) Event {
	fields := append(strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 4), "", "", "")
	at, _ := time.Parse(time.RFC3339, fields[0]) // a damaged line has no time
	text := fields[3]
	if strings.Contains(text, `\`) {
		text = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t").Replace(text)
	}
	return Event{Time: at, Kind: fields[1], Actor: core.OrNull(fields[2]), Text: core.OrNull(text)}
}
