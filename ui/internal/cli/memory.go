package cli

import "runtime/debug"

// The memory that long work is meant to stay within. It goes over if it must.
const (
	importMemory = 430 << 20
	verifyMemory = 270 << 20
	streamMemory = 200 << 20
	serveMemory  = 1 << 30
)

// keepWithin has the collector run seldom while there is room, and more often as the limit nears.
func keepWithin(limit int64) (undo func()) {
	percent, before := debug.SetGCPercent(400), debug.SetMemoryLimit(limit)
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(before)
	}
}
