package guard_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"countersign/guard"
	"countersign/store"
)

// The records of a desk with history.
const (
	importedIn = 8
	proposedIn = 9  // H-1, a refund
	approvedIn = 10 // H-1, with a note
	heldIn     = 11 // H-2, still waiting
	lastRecord = 13
)

func withHistory(t *testing.T) *desk {
	d := newDesk(t)
	a := d.hold(with(refund(ada, "101", "a"), func(p *guard.Proposal) { p.Reason = "scratched" }))
	must(d.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Approve, Note: "fair enough"}))
	d.hold(refund(bob, "201"))
	d.admit(credit(ada, "1"), store.Applied)
	d.set("", "daily_budget", "900")
	equal(t, "records", d.records(), lastRecord)
	return d
}

// path names a file of the store's. Asking for the database's skips the test on PostgreSQL.
func (d *desk) path(name string) string {
	if name == "console.db" {
		d.needsFile()
	}
	return filepath.Join(d.config.KeyDir, name)
}

func (d *desk) needsFile() {
	if store.IsURL(d.config.Dir) {
		d.t.Skip("it is about the file")
	}
}

func (d *desk) broken(v guard.Verification, record int64, parts ...string) {
	d.t.Helper()
	verdict := must(d.Verify(context.Background(), v))
	equal(d.t, "the bad record in "+verdict.Fault, verdict.BadRecord, record)
	says(d.t, verdict.Fault, parts...)
}

// rewrite replaces text in a table's rows, as someone with the file and no key could.
func (d *desk) rewrite(table, old, forged string) {
	d.t.Helper()
	if d.tampered = true; store.IsURL(d.config.Dir) {
		d.sql(fmt.Sprintf(`UPDATE %s SET value = convert_to(replace(convert_from(value, 'UTF8'), '%s', '%s'), 'UTF8')`, table, old, forged))
		return
	}
	db := must(bbolt.Open(d.path("console.db"), 0o600, nil))
	d.ok(db.Update(func(tx *bbolt.Tx) error {
		bucket, changed := tx.Bucket([]byte(table)), map[string][]byte{}
		d.ok(bucket.ForEach(func(key, value []byte) error {
			if bytes.Contains(value, []byte(old)) {
				changed[string(key)] = bytes.ReplaceAll(value, []byte(old), []byte(forged))
			}
			return nil
		}))
		for key, value := range changed {
			d.ok(bucket.Put([]byte(key), value))
		}
		equal(d.t, "finding "+old, len(changed) > 0, true)
		return nil
	}))
	d.ok(db.Close())
}

// rebuildTree hashes the records afresh.
func rebuildTree(tx *store.Tx) {
	var nodes []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (found []tlog.Hash, _ error) {
		for _, i := range indexes {
			found = append(found, nodes[i])
		}
		return found, nil
	})
	for n, data := range store.Trail.List(tx, 0) {
		nodes = append(nodes, must(tlog.StoredHashes(int64(n), data, reader))...)
	}
	for i, node := range nodes {
		store.TreeHashes.Put(tx, store.Num(int64(i)), node[:])
	}
}

func TestAChangeToTheTrailIsFoundAndNamed(t *testing.T) {
	for name, c := range map[string]struct {
		tamper func(*desk)
		record int64
		fault  string
	}{
		"edited": {func(d *desk) { d.rewrite("trail", `"approved"`, `"rejected"`) }, approvedIn, "record 10 was changed"},
		"removed": {
			func(d *desk) { d.beside(func(tx *store.Tx) { store.Trail.Delete(tx, store.Num(approvedIn)) }) },
			approvedIn, "record 10 is missing",
		},
		"reordered": {func(d *desk) {
			d.needsFile()
			d.beside(func(tx *store.Tx) {
				records := store.Trail.List(tx, 0)
				store.Trail.Put(tx, store.Num(approvedIn), records[heldIn-1])
				store.Trail.Put(tx, store.Num(heldIn), records[approvedIn-1])
			})
		}, approvedIn, "record 10 was changed"},
		"tail cut": {
			func(d *desk) { d.beside(func(tx *store.Tx) { store.Trail.Delete(tx, store.Num(lastRecord)) }) },
			lastRecord, "record 13 is missing",
		},
		"appended to": {func(d *desk) {
			d.needsFile()
			d.beside(func(tx *store.Tx) { store.Trail.Put(tx, store.Num(lastRecord+1), []byte(`{"n":14}`)); rebuildTree(tx) })
		}, lastRecord + 1, "not covered"},
		"rebuilt":   {func(d *desk) { d.needsFile(); d.rewrite("trail", `"900.00"`, `"999.00"`); d.beside(rebuildTree) }, 0, "rebuilt without the key"},
		"shortened": {func(d *desk) { d.rewrite("checkpoint", "\n13\n", "\n12\n") }, 0, "not signed"},
		"signed by another key": {func(d *desk) {
			other := must(newDesk(t).Checkpoint())
			d.beside(func(tx *store.Tx) { store.Checkpoints.Put(tx, "head", other) })
		}, 0, "not signed"},
	} {
		t.Run(name, func(t *testing.T) {
			d := withHistory(t)
			c.tamper(d)
			d.broken(guard.Verification{}, c.record, c.fault)
			d.broken(guard.Verification{Quick: true}, c.record, c.fault)
			refused(t, d.Export(io.Discard), "the trail is broken")
			d.restart()
			refused(t, errOf(d.propose(credit(ada, "1"))), "nothing was recorded")
		})
	}
}

func TestAChangeBesideTheTrailIsFoundAndNamed(t *testing.T) {
	for name, c := range map[string]struct {
		table, old, new string
		record          int64
		fault           string
	}{
		"a balance":     {"claims", "1000", "1", approvedIn, "claims row 101"},
		"a hold":        {"actions", "1500", "1499", heldIn, "actions row H-2"},
		"a ledger row":  {"ledger", ":1000,", ":10,", approvedIn, "ledger row 10"},
		"a credit":      {"accounts", `"USD":100`, `"USD":9900`, approvedIn, "accounts row 1"},
		"a budget":      {"counters", "1100", "0", 0, "counters row paid"},
		"a role":        {"reviewers", "trainee", "lead", 0, "reviewers row tia"},
		"the context":   {"context", "900", "9000", 0, "context row"},
		"garbage":       {"actions", `{"id":"H-2"`, "[", heldIn, "actions row H-2"},
		"an invoice":    {"invoices", "4500", "9500", importedIn, "record 8 imported"},
		"a past refund": {"histories", "2025-06", "2024-06", importedIn, "record 8 imported"},
		"a profile":     {"sides", "Eva Holá", "Eve Hole", importedIn, "customer 4"},
		"evidence":      {"sides", "scratched", "shattered", proposedIn, "text that record 9"},
		"a note":        {"sides", "fair enough", "no idea", approvedIn, "text that record 10"},
		"the policy":    {"sides", "auto_credit = 5", "auto_credit = 9", 3, "text that record 3"},
	} {
		t.Run(name, func(t *testing.T) {
			d := withHistory(t)
			if name == "garbage" {
				d.needsFile() // PostgreSQL refuses it
			}
			d.rewrite(c.table, c.old, c.new)
			d.restart()
			d.broken(guard.Verification{}, c.record, c.fault)
			verdict := must(d.Verify(t.Context(), guard.Verification{}))
			equal(t, "the trail's own part", verdict.Trail, guard.Part{Checked: true})
			equal(t, "the fault being in the text", verdict.Text.Fault != "", c.table == "sides")
			equal(t, "the fault being in the books", verdict.Books.Fault != "", c.table != "sides")
			refused(t, errOf(d.propose(credit(ada, "1"))), "failed verification", c.fault)
		})
	}
}

func TestARowAddedOrRemovedBesideTheTrailIsFound(t *testing.T) {
	d := withHistory(t)
	d.beside(func(tx *store.Tx) { store.Ledger.Delete(tx, store.Num(approvedIn)) })
	d.broken(guard.Verification{}, approvedIn, "ledger row 10 was removed")
	d = withHistory(t)
	d.beside(func(tx *store.Tx) { store.Sides.Of(bob).Delete(tx, d.evidenceOf(tx, "H-2")) })
	d.broken(guard.Verification{}, heldIn, "no record says that it was erased")
	d = withHistory(t)
	d.beside(func(tx *store.Tx) { store.Ledger.Put(tx, "1", store.LedgerEntry{Amount: 1, Currency: store.USD}) })
	d.broken(guard.Verification{}, 0, "ledger row 1 has no record")
}

// A replay keeps only its latest rows in memory, so an early hold is decided here long after it has left for the disk.
func TestALongTrailIsReplayedAsExactlyAsAShortOne(t *testing.T) {
	d := withHistory(t)
	d.needsFile()
	early := d.hold(refund(ada, "101", "b"))
	proposals := slices.Repeat([]guard.Proposal{credit(ada, "6")}, 6000)
	for _, result := range must(d.AdmitAll(t.Context(), bot, proposals)) {
		d.ok(result.Err)
	}
	d.approve(early)
	d.verifies()
	d.beside(func(tx *store.Tx) { store.Ledger.Delete(tx, store.Num(approvedIn)) })
	d.broken(guard.Verification{}, approvedIn, "ledger row 10 was removed")
}

func (d *desk) evidenceOf(tx *store.Tx, id store.ActionID) store.Seal {
	a, _ := store.Actions.Get(tx, id)
	return a.Evidence
}

func TestAGoodCopyPutBackTakesWritesOnceItHasVerifiedInFull(t *testing.T) {
	d := withHistory(t)
	good := must(os.ReadFile(d.path("console.db")))
	d.rewrite("claims", "1000", "1")
	d.broken(guard.Verification{}, approvedIn)
	d.ok(os.WriteFile(d.path("console.db"), good, 0o600))
	equal(t, "halted after a quick check", must(d.Verify(t.Context(), guard.Verification{Quick: true})).Halted, true)
	refused(t, errOf(d.propose(credit(ada, "1"))), "failed verification")
	d.verifies()
	d.admit(credit(ada, "1"), store.Applied)
}

func TestTheWrongKeyOrCheckpointDoesNotHaltASoundStore(t *testing.T) {
	d, other := withHistory(t), newDesk(t)
	d.broken(guard.Verification{Against: must(other.Checkpoint())}, 0, "not a checkpoint signed")
	mixed := must(guard.Open(guard.Config{Dir: d.config.Dir, KeyDir: other.config.KeyDir}))
	says(t, must(mixed.Verify(t.Context(), guard.Verification{})).Fault, "not signed")
	d.admit(credit(ada, "1"), store.Applied)
}

func TestTheGateDoesNotActOnAnAlteredHoldOrPolicy(t *testing.T) {
	for _, change := range [][2]string{{"1500", "1501"}, {`"201"`, `"101"`}, {`"refund",`, `"credit",`}, {`["a","b"]`, `["a"]`}} {
		d := withHistory(t)
		d.rewrite("actions", change[0], change[1])
		refused(t, errOf(d.decide(lead, guard.Approve, store.Action{ID: "H-2"})), "not as it was proposed")
	}
	d := withHistory(t)
	d.rewrite("sides", "auto_credit = 5", "auto_credit = 9")
	d.restart()
	refused(t, errOf(d.propose(credit(ada, "9"))), "not the one that was put in force")
}

func TestAnOlderCopyFailsAgainstAKeptCheckpointAndAnHonestAppendPasses(t *testing.T) {
	d := withHistory(t)
	older, earlier := must(os.ReadFile(d.path("console.db"))), must(d.Checkpoint())
	d.admit(credit(bob, "1"), store.Applied)
	later := must(d.Checkpoint())
	mailed := bytes.TrimSpace(bytes.ReplaceAll(earlier, []byte("\n"), []byte("\r\n")))
	for _, against := range [][]byte{earlier, later, mailed} {
		ok := guard.Part{Checked: true}
		equal(t, "an honest store", must(d.Verify(t.Context(), guard.Verification{Against: against})),
			guard.Verdict{Records: lastRecord + 1, Trail: ok, Text: ok, Books: ok, Kept: ok, Given: ok})
	}
	d.broken(guard.Verification{Against: []byte{}}, 0, "not a checkpoint")

	d.tampered = true
	d.ok(os.WriteFile(d.path("console.db"), older, 0o600))
	d.broken(guard.Verification{}, lastRecord+1, "an older copy")
	refused(t, errOf(d.propose(credit(bob, "2"))), "nothing was recorded")

	d.ok(os.Remove(d.path("trail.checkpoint")))
	d.admit(credit(bob, "2"), store.Applied) // nothing here knows better
	d.broken(guard.Verification{Against: later}, 0, "not the ones")
	d.broken(guard.Verification{}, 0, "not the ones")
	equal(t, "halted after a check against an earlier one", must(d.Verify(t.Context(), guard.Verification{Against: earlier})).Halted, true)
	refused(t, errOf(d.propose(credit(bob, "3"))), "failed verification")
}

func TestVerifyingWhileAnotherWritesFindsNoFault(t *testing.T) {
	d := withHistory(t)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range 60 {
			a := must(d.propose(refundOf(ada, "big", "0.01")))
			must(d.decide(lead, guard.Approve, a))
		}
	}()
	for writing := true; writing; {
		select {
		case <-done:
			writing = false
		default:
			d.verifies()
		}
	}
	verdict := must(d.Verify(t.Context(), guard.Verification{Quick: true, After: lastRecord}))
	equal(t, "the rest of the trail", verdict.Records, lastRecord+120)
}

func TestAnExportChecksWithThePublicKeyAlone(t *testing.T) {
	d := withHistory(t)
	d.hold(with(credit(ada, "6"), func(p *guard.Proposal) { p.Reason = "\x1b[2J\u009b\u202e" }))
	var export strings.Builder
	d.ok(d.Export(&export))
	equal(t, "having control characters", strings.ContainsAny(export.String(), "\x1b\u009b\u202e"), false)

	var line struct {
		Record     json.RawMessage
		Checkpoint string
	}
	tx, n := store.Scratch(), int64(0)
	for text := range strings.Lines(export.String()) {
		if d.ok(json.Unmarshal([]byte(text), &line)); line.Checkpoint == "" {
			n++
			store.Trail.Put(tx, store.Num(n), bytes.Clone(line.Record))
			equal(t, "free text being on the trail", strings.Contains(string(line.Record), "Quill") || strings.Contains(string(line.Record), "scratched"), false)
		}
	}
	rebuildTree(tx)
	root := must(tlog.TreeHash(n, tlog.HashReaderFunc(func(indexes []int64) (found []tlog.Hash, _ error) {
		for _, i := range indexes {
			node, _ := store.TreeHashes.Get(tx, store.Num(i))
			found = append(found, tlog.Hash(node))
		}
		return found, nil
	})))
	signed := must(note.Open([]byte(line.Checkpoint), note.VerifierList(must(note.NewVerifier(d.PublicKey())))))
	says(t, signed.Text, "\n14\n"+root.String())
}
