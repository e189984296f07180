package guard_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func (d *desk) backup() []byte {
	var file bytes.Buffer
	must(d.Backup(context.Background(), lead, &file, true))
	return file.Bytes()
}

func (d *desk) restore(file []byte, acceptLoss bool) (guard.Restored, error) {
	return guard.Restore(context.Background(), d.config, bytes.NewReader(file), guard.Restoring{By: lead, AcceptLoss: acceptLoss})
}

// restoredAt is a desk on a copy, made through a backup.
func (d *desk) restoredAt(config guard.Config) *desk {
	config.Clock = d.config.Clock
	other := &desk{t: d.t, config: config}
	must(other.restore(d.backup(), false))
	other.restart()
	return other
}

func TestABackupTakenWhileOthersWriteRestoresWhole(t *testing.T) {
	d := withHistory(t)
	ctx, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	writer.Go(func() {
		for n := 0; ctx.Err() == nil; n++ {
			must(d.propose(keyedCredit(n)))
		}
	})
	other := d.restoredAt(place(t))
	stop()
	writer.Wait()
	other.verifies()
	equal(t, "the last record", all(other.Trail(0))[0].Type, store.EventRestored)
	equal(t, "a name", other.account(ada).Details.Name, "Ada Quill")
	other.approve(store.Action{ID: "H-2"})
}

func TestTheKeyIsInABackupOnlyIfALeadPutsItThere(t *testing.T) {
	d := withHistory(t)
	refused(t, errOf(d.Backup(t.Context(), reviewer, io.Discard, true)), "--no-key")
	var file bytes.Buffer
	equal(t, "having the key", must(d.Backup(t.Context(), auditor, &file, false)).HasKey, false)
	plain := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(file.Bytes())))))
	equal(t, "having the key's bytes", bytes.Contains(plain, []byte("PRIVATE")), false)
	refused(t, errOf((&desk{config: place(t)}).restore(file.Bytes(), false)), "signing key is missing from it")
	equal(t, "losing anything", must(d.restore(file.Bytes(), false)).Lossy, false)
}

func TestAnOlderBackupNeedsItsLossAcceptedAndItsHoldsReopened(t *testing.T) {
	d := withHistory(t)
	token, _, err := d.IssueToken(lead, "", bot, day)
	d.ok(err)
	older := d.backup()
	held := d.approve(store.Action{ID: "H-2"})
	lost := d.admit(credit(bob, "1"), store.Applied)

	refusedAs(t, errOf(d.restore(older, false)), guard.ErrWouldLose, "older than the newest checkpoint")
	equal(t, "paid after the refusal", d.paid(), 2700)
	refused(t, errOf(guard.Restore(t.Context(), d.config, bytes.NewReader(older), guard.Restoring{By: reviewer, AcceptLoss: true})), "not a lead")

	got := must(d.restore(older, true))
	equal(t, "lost and suspended", [2]int64{got.Lost, int64(got.Suspended)}, [2]int64{2, 1})
	must(os.Stat(got.Replaced))
	equal(t, "paid", d.paid(), 1100)
	refused(t, errOf(d.decide(lead, guard.Approve, held)), "reopen")
	refused(t, errOf(d.Bearer(token)), "revoked")
	equal(t, "asking again raising a card", must(d.propose(refund(bob, "201"))).Status == store.Held, false)
	if next := d.admit(credit(bob, "1"), store.Applied); next.ID == lost.ID {
		t.Errorf("%s was given out twice", next.ID)
	}
	refused(t, errOf(d.decide(lead, guard.Reopen, held)), "already refunded")
}

func TestARestoreMendsAStoreThatFailed(t *testing.T) {
	d := withHistory(t)
	good := d.backup()
	d.rewrite("claims", "1000", "1")
	d.broken(guard.Verification{}, approvedIn)
	refused(t, errOf(d.Backup(t.Context(), lead, io.Discard, true)), "the store is broken")
	must(os.Stat(must(d.restore(good, false)).Replaced))
	d.approve(store.Action{ID: "H-2"})
	d.verifies()
}

func TestABadBackupLeavesTheStoreAsItWas(t *testing.T) {
	d := withHistory(t)
	good := d.backup()
	edited := func(old, forged string) []byte {
		var file bytes.Buffer
		w := gzip.NewWriter(&file)
		must(w.Write(bytes.ReplaceAll(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(good))))), []byte(old), []byte(forged))))
		d.ok(w.Close())
		return file.Bytes()
	}
	flipped := bytes.Clone(good)
	flipped[len(good)-6] ^= 1
	for want, file := range map[string][]byte{
		"not a backup": nil, "cut short": good[:len(good)-20], "damaged": flipped, "another store": withHistory(t).backup(),
		"newer release": edited(`"version":1,"format"`, `"version":2,"format"`), "doesn't verify": edited("scratched", "shattered"),
	} {
		refused(t, errOf(d.restore(file, true)), want)
		equal(t, "records", d.records(), lastRecord)
	}
}

func FuzzABackupRestoresOnlyIfItVerifies(f *testing.F) {
	d := newDesk(f)
	plain := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(d.backup())))))
	for at := 0; at < len(plain); at += len(plain) / 20 {
		f.Add(uint(at), byte(at|1))
	}
	f.Fuzz(func(t *testing.T, at uint, flip byte) {
		changed, file := bytes.Clone(plain), new(bytes.Buffer)
		changed[at%uint(len(plain))] ^= flip
		w := gzip.NewWriter(file)
		_, _ = must(w.Write(changed)), w.Close()
		other := &desk{t: t, config: place(t)}
		if _, err := other.restore(file.Bytes(), false); err == nil {
			other.restart()
			other.verifies()
		} else if store.Exists(other.config.Dir) {
			t.Errorf("%v, and yet there is a store", err)
		}
	})
}

// bytesHave searches the store's files, a backup and an export.
func (d *desk) bytesHave(text string) bool {
	found := bytes.NewBuffer(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(d.backup()))))))
	d.ok(d.Export(found))
	for _, file := range must(os.ReadDir(d.config.KeyDir)) {
		if !strings.HasPrefix(file.Name(), "replaced-") {
			found.Write(must(os.ReadFile(filepath.Join(d.config.KeyDir, file.Name()))))
		}
	}
	return bytes.Contains(found.Bytes(), []byte(text))
}

func TestErasingRemovesOneCustomersTextAndTheTrailStillVerifies(t *testing.T) {
	d := withHistory(t)
	must(d.turn(ada, "", "I live at 4 Larch Row").Finish(guard.Reply{Text: "Noted, Larch Row."}))
	waiting := d.hold(refund(ada, "101", "b"))
	older, personal := d.backup(), []string{"Ada Quill", "scratched", "fair enough", "Larch Row"}
	erased := func(want bool) {
		t.Helper()
		for _, text := range personal {
			equal(t, "finding "+text, d.bytesHave(text), !want)
		}
	}
	erased(false)
	refused(t, errOf(d.Erase(t.Context(), reviewer, ada)), "lead")
	refused(t, errOf(d.Erase(t.Context(), lead, "nobody")), "nobody")
	must(d.Erase(t.Context(), lead, ada))
	erased(true)
	equal(t, "another's name", d.account(bob).Details.Name, "Bob Marsh")
	equal(t, "paid", d.paid(), 1100)
	d.approve(waiting)

	must(d.Import(t.Context(), lead, smallShop(), guard.Importing{}))
	d.hold(with(credit(ada, "6"), func(p *guard.Proposal) { p.CustomerName = "Ada Quill" }))
	erased(true)
	replaced := must(d.restore(older, true)).Replaced
	erased(true)
	equal(t, "the copy beyond reach", must(d.Erase(t.Context(), lead, bob))[0], replaced)
}

func TestFilesArePrivateToTheirOwner(t *testing.T) {
	config := guard.Config{Dir: filepath.Join(t.TempDir(), "new"), KeyDir: filepath.Join(t.TempDir(), "keys")}
	d := deskIn(t, config)
	older := d.backup()
	_, _, err := d.IssueToken(lead, ada, "", day)
	d.ok(err)
	must(d.restore(older, true))
	must(d.Erase(t.Context(), lead, ada))
	for _, dir := range []string{config.Dir, config.KeyDir} {
		d.ok(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			equal(t, "others' rights to "+path, info.Mode().Perm()&0o077, 0)
			return err
		}))
	}
}
