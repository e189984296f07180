//go:build !unix

package disk

// Inherit does nothing where a new file takes its folder's rights.
func Inherit(_, _ string) {}
