package guard_test

import (
	"archive/zip"
	"os"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

// testdata/format1.zip is a demo store with nearly every type of record, and a key made for it alone. It stands for what
// users have stored, so it is never regenerated: a change that fails here needs a migration.
func TestAStoreOfFormat1OpensWholeAndTakesWrites(t *testing.T) {
	archive := must(zip.OpenReader("testdata/format1.zip"))
	defer archive.Close()
	written := time.Date(2026, time.December, 25, 22, 0, 0, 0, time.UTC)
	d := &desk{t: t, config: guard.Config{Dir: t.TempDir(), Clock: func() time.Time { return written }}}
	d.ok(os.CopyFS(d.config.Dir, archive))
	d.restart()

	d.verifies()
	equal(t, "the records", d.records(), 96)
	equal(t, "the holds", len(all(d.Holds())), 12)
	equal(t, "the money moved", d.paid(), 127079)
	equal(t, "a customer's name", d.account("5").Details.Name, "佐藤 美咲")
	equal(t, "a thread's messages", len(must(must(d.Lookup("1")).Messages("C-19", 0))), 3)
	equal(t, "an approval", must(d.Decide("lee", guard.Decision{Action: "H-10", Choice: guard.Approve})).Status, store.Applied)
	d.verifies()
}
