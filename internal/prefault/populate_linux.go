package prefault

import "golang.org/x/sys/unix"

// A kernel that refuses the advice faults the pages in later.
func populate(memory []byte) { _ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE) }

func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
