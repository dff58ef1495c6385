//go:build !linux

package term

import "io"

func widen(io.Writer) {}
