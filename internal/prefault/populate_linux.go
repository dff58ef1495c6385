package prefault

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A kernel that refuses the advice faults the pages in later. The call is raw because it is long and never
// waits: the runtime would start a thread in its place, and the two would share a core.
func populate(memory []byte) {
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, uintptr(unsafe.Pointer(&memory[0])), uintptr(len(memory)), unix.MADV_POPULATE_WRITE)
}

func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
