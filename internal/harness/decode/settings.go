package decode

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/tidwall/jsonc"
)

// Settings reads a CLI's JSON files into one value, each over those before it. One that is absent
// or damaged leaves the value as it is, as it leaves the CLI with its defaults. A relative path,
// which comes of a folder that is not known, is passed over.
func Settings(into any, paths ...string) {
	for _, path := range paths {
		if filepath.IsAbs(path) {
			data, _ := os.ReadFile(path)
			_ = json.Unmarshal(Plain(data), into)
		}
	}
}

// Plain returns settings without their comments and byte order mark.
func Plain(settings []byte) []byte {
	return jsonc.ToJSON(bytes.TrimPrefix(settings, []byte("\uFEFF")))
}
