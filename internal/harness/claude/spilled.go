package claude

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"skein/internal/harness"
	"skein/internal/harness/decode"
	"skein/internal/session"
)

// spillTag opens the preview that stands in for a long tool result. The whole is in <id>/tool-results/.
const spillTag = "<persisted-output>"

// addSpilled adds the whole of each result that the record only previews, so that it is searched.
func (t transcript) addSpilled(d *decode.Decoder) {
	for _, block := range d.Blocks {
		if block.Kind != session.ToolResult || !strings.HasPrefix(block.Text, spillTag) {
			continue
		}
		_, rest, _ := strings.Cut(block.Text, "saved to: ")
		path, _, _ := strings.Cut(rest, "\n")
		// Only the name is taken from the record: the store may have moved, and a tool can print any path.
		if text := readSpilled(filepath.Join(t.sideFolder(), "tool-results", session.FolderName(path))); text != "" {
			whole := d.Add(session.ToolResult, text)
			whole.Call, whole.Echo = block.Call, true
		}
	}
}

// sideFolder returns the folder beside the session's transcript, which its subagents share.
func (t transcript) sideFolder() string {
	if at := strings.LastIndex(filepath.ToSlash(t.path), "/subagents/"); at >= 0 && t.helper {
		return t.path[:at]
	}
	return filepath.Join(filepath.Dir(t.path), t.id)
}

// readSpilled returns "" for a file that is gone, which leaves the preview.
func readSpilled(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, decode.MaxLine))
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

// siftSpilled keeps a sift from passing over a line whose text is elsewhere.
func siftSpilled(request harness.Request) harness.Request {
	if sift := request.Sift; sift != nil {
		request.Sift = func(line []byte) bool { return sift(line) || bytes.Contains(line, []byte(spillTag)) }
	}
	return request
}
