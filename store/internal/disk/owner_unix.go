//go:build unix

package disk

import (
	"os"
	"path/filepath"
	"syscall"
)

// Inherit gives a file that root has made to the owner of another file, or if there is none, of that one's folder. Files
// are private, so a command run as root would otherwise lock their owner out.
func Inherit(path, like string) {
	var made, model syscall.Stat_t
	if os.Geteuid() != 0 || syscall.Lstat(path, &made) != nil || made.Uid != 0 || made.Nlink != 1 {
		return
	}
	if (syscall.Stat(like, &model) == nil || syscall.Stat(filepath.Dir(like), &model) == nil) && model.Uid != 0 {
		_ = os.Lchown(path, int(model.Uid), int(model.Gid)) // not every file system has owners
	}
}
