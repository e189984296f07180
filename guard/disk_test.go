//go:build linux

package guard_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"countersign/guard"
)

// ranApart runs a test in a process of its own, and is false in that process. A limit or a change of user holds for a
// whole process, including the log that go test has it write.
func ranApart(t *testing.T) bool {
	const apart = "GUARD_TEST_APART"
	if os.Getenv(suiteServer) != "" {
		t.Skip("it is about a file")
	} else if os.Getenv(apart) != "" {
		return false
	}
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$", "-test.v")
	cmd.Env = append(os.Environ(), apart+"=1")
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
		t.Errorf("%v\n%s", err, output)
	}
	return true
}

func TestAFullDiskRecordsNothingAndLosesNothing(t *testing.T) {
	if ranApart(t) {
		return
	}
	d := withHistory(t)
	var room syscall.Rlimit
	d.ok(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &room))
	full := syscall.Rlimit{Cur: uint64(must(os.Stat(d.path("console.db"))).Size()), Max: room.Max}
	long := with(credit(ada, "6"), func(p *guard.Proposal) { p.Reasoning = strings.Repeat("because ", 2000) })
	var err error
	var admitted int64
	d.ok(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &full))
	for ; err == nil && admitted < 1000; admitted++ {
		_, err = d.propose(long)
	}
	d.ok(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &room))
	refused(t, err, "nothing was recorded", "disk has room")
	equal(t, "records", d.records(), lastRecord+admitted-1)
	d.hold(long)
}

func TestAReadOnlyFolderCanBeReadAndSaysWhyItCannotBeWritten(t *testing.T) {
	if ranApart(t) {
		return
	}
	d := withHistory(t)
	d.ok(filepath.Walk(filepath.Dir(filepath.Dir(d.path("console.db"))), func(path string, _ fs.FileInfo, _ error) error {
		if strings.HasSuffix(path, ".lock") { // a copy may not have them
			return os.Remove(path)
		}
		t.Cleanup(func() { _ = os.Chmod(path, 0o700) })
		return os.Chmod(path, 0o555)
	}))
	if os.Geteuid() == 0 { // root may write anywhere
		d.ok(syscall.Seteuid(65534))
		defer func() { d.ok(syscall.Seteuid(0)) }()
	}
	d.restart()
	d.verifies()
	equal(t, "the records in a backup", must(guard.ReadBackup(bytes.NewReader(d.backup()))).Records, d.records())
	d.finds("quill", "customer 1")
	refused(t, errOf(d.propose(credit(ada, "1"))), "yours to write")
}

func TestRootLeavesEveryFileItsOwners(t *testing.T) {
	if os.Geteuid() != 0 || os.Getenv(suiteServer) != "" {
		t.Skip("it is about root and a file")
	}
	const owner = 65534
	d := withHistory(t)
	older := d.backup()
	each := func(do func(path string, info fs.FileInfo) error) {
		d.ok(filepath.Walk(d.config.Dir, func(path string, info fs.FileInfo, _ error) error { return do(path, info) }))
	}
	each(func(path string, _ fs.FileInfo) error {
		if strings.HasSuffix(path, ".lock") {
			return os.Remove(path)
		}
		return os.Chown(path, owner, owner)
	})
	must(d.Erase(t.Context(), lead, ada))
	must(d.restore(older, true))
	each(func(path string, info fs.FileInfo) error {
		equal(t, "the owner of "+path, info.Sys().(*syscall.Stat_t).Uid, owner)
		return nil
	})
}
