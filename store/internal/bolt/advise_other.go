//go:build !linux

package bolt

func readAhead(uintptr, int64) {}
