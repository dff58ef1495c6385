package term

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// widen lets a pipe hold a megabyte, so that a long listing does not wait on its reader every 64 KB.
// Anything else refuses, and stays as it is.
func widen(out io.Writer) {
	if file, ok := out.(*os.File); ok {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETPIPE_SZ, 1<<20)
	}
}
