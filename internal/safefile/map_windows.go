package safefile

import "os"

// Map returns a file's bytes and a function that releases them. It copies them,
// since Windows lets no one replace a file that is mapped.
func Map(path string) (data []byte, release func(), err error) {
	data, err = os.ReadFile(path)
	return data, func() {}, err
}

// Evict does nothing, since the bytes are a copy.
func Evict([]byte) {}
