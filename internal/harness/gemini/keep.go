package gemini

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/harness/encode"
	"skein/internal/session"
)

const day = 24 * time.Hour

// Files implements harness.Keeper.
func (Harness) Files(source *harness.Source) []string { return []string{source.Path} }

// Landmarks implements harness.Rehomer. Only the project's marker names a session's folder.
func (Harness) Landmarks(source *harness.Source) map[string]string {
	if source.CWD == "" || source.Owner != "" {
		return nil
	}
	return map[string]string{filepath.Join(filepath.Dir(filepath.Dir(source.Path)), ".project_root"): source.CWD}
}

// Rehome implements harness.Rehomer. The project may have another name by now, and every
// start of Gemini deletes the sessions whose lastUpdated is old.
func (Harness) Rehome(root, dir, relative string, data []byte, now time.Time) (string, []byte, error) {
	path := filepath.Join(root, relative)
	if parts := strings.SplitN(filepath.ToSlash(relative), "/", 3); dir != "" && len(parts) == 3 { // tmp, the project, the rest
		project, err := projectOf(root, dir)
		if err != nil {
			return "", nil, err
		}
		path = filepath.Join(project, parts[2])
	}
	stamp := strconv.Quote(encode.Time(now))
	if strings.HasSuffix(path, ".jsonl") {
		if !bytes.HasSuffix(data, []byte("\n")) {
			data = append(data, '\n')
		}
		return path, append(data, `{"$set":{"lastUpdated":`+stamp+"}}\n"...), nil
	}
	document, err := fastjson.ParseBytes(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if err != nil {
		return "", nil, err
	}
	document.Set("lastUpdated", fastjson.MustParse(stamp))
	return path, document.MarshalTo(nil), nil
}

// Expiry implements harness.Expirer. Gemini goes by the lastUpdated in the transcript.
func (Harness) Expiry(target harness.Target, lastActive time.Time) time.Time {
	var settings struct {
		General struct {
			SessionRetention struct {
				Enabled *bool
				MaxAge  string
			}
		}
	}
	decode.Settings(&settings, filepath.Join(target.Source.Root, "settings.json"), filepath.Join(target.CWD, ".gemini", "settings.json"))
	retention := settings.General.SessionRetention
	if retention.Enabled != nil && !*retention.Enabled {
		return time.Time{}
	}
	return session.Later(lastActive, lastUpdated(target.Source)).Add(maxAge(retention.MaxAge))
}

func maxAge(setting string) time.Duration {
	for suffix, unit := range map[string]time.Duration{"h": time.Hour, "d": day, "w": 7 * day, "m": 30 * day} {
		if count, err := strconv.Atoi(strings.TrimSuffix(setting, suffix)); err == nil && count > 0 && strings.HasSuffix(setting, suffix) {
			return min(time.Duration(count), 100*365*day/unit) * unit
		}
	}
	return 30 * day
}

// lastUpdated looks at the end of a change log, where opening a session moves the time on without a message.
func lastUpdated(source *harness.Source) (latest time.Time) {
	const tail = 4 << 10
	file, err := os.Open(source.Path)
	if err != nil {
		return latest
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(source.Size-tail, 0), tail))
	for line := range bytes.Lines(data) {
		if v, err := fastjson.ParseBytes(line); err == nil {
			latest = session.Later(latest, session.Later(decode.Time(v, "$set", "lastUpdated"), decode.Time(v, "lastUpdated")))
		}
	}
	return latest
}
