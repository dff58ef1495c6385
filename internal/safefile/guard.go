package safefile

import "runtime/debug"

// Guard runs read, and reports false if it ran into the part of a mapped file that has been cut off since,
// as by a copy over it. That would otherwise end the process.
func Guard(read func()) (whole bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if _, faulted := cause.(interface{ Addr() uintptr }); !faulted {
				panic(cause)
			}
		}
	}()
	read()
	return true
}
