package bolt

import "syscall"

// readAhead undoes bbolt's advice that reads are random, under which a scan of a cold file fetches a page at a time.
func readAhead(mapped uintptr, size int64) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, mapped, uintptr(size), syscall.MADV_NORMAL) //nolint:gosec // it is only advice
}
