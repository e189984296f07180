package guard_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestAFlippedBitGivesAMessageOrChangesNothing(t *testing.T) {
	d := withHistory(t)
	good, kept, want := must(os.ReadFile(d.path("console.db"))), must(d.Checkpoint()), d.books()
	d.tampered = true
	random, page, noticed := rand.New(rand.NewPCG(1, 2)), os.Getpagesize(), 0
	used := len(bytes.TrimRight(good, "\x00"))
	flips := sized(40, 400)
	for i := range flips {
		// Half fall on the start of a page, which says where its rows are.
		flipped, at := bytes.Clone(good), random.IntN(used)
		if i%2 == 0 {
			at = at/page*page + at%64
		}
		flipped[at] ^= 1 << random.IntN(8)
		_ = os.Remove(d.path("console.db.halted"))
		d.ok(errors.Join(os.WriteFile(d.path("console.db"), flipped, 0o600), os.WriteFile(d.path("trail.checkpoint"), kept, 0o600)))
		var verdict guard.Verdict
		g, err := guard.Open(d.config)
		if err == nil {
			verdict, err = g.Verify(t.Context(), guard.Verification{})
		}
		switch {
		case err != nil:
			says(t, err.Error(), "console")
			noticed++
		case verdict.Fault != "":
			refused(t, errOf(g.Admit(t.Context(), bot, credit(ada, "1"))))
			noticed++
		default:
			equal(t, fmt.Sprint("the books after a flip at ", at), d.books() == want, true)
			_, _ = g.Admit(t.Context(), bot, credit(ada, "1")) // it may meet the damage, and must not crash
		}
	}
	equal(t, "noticing many", noticed > flips/10, true)
}

func TestALostFileOrKeyIsNeverTakenForANewStore(t *testing.T) {
	for name, want := range map[string]string{"console.db": "console restore", "trail.key": "already a store"} {
		d := withHistory(t)
		good := d.backup()
		d.ok(os.Remove(d.path(name)))
		refused(t, errOf(guard.Open(d.config)))
		refused(t, errOf(guard.Create(d.config, guard.Setup{Lead: lead})), want)
		equal(t, "losing anything", must(d.restore(good, false)).Lossy, false)
	}
}

func TestKillsLoseNothingAcknowledgedAndPayNothingTwice(t *testing.T) {
	d := newDesk(t)
	const racers = 4
	kills := sized(20, 200)
	if store.IsURL(d.config.Dir) {
		kills = 20 // each start costs a connection, and the database does the surviving
	}
	random, acknowledged, next := rand.New(rand.NewPCG(3, 4)), map[int]string{}, 0
	for range kills / racers {
		var children []child
		for range racers {
			children = append(children, spawn(t, d))
		}
		for _, c := range children { // all retry the same keys, from a little way back
			must(fmt.Fprint(c.job, max(next-2, 0)))
			d.ok(c.job.Close())
		}
		for _, c := range children {
			heard := ""
			for range random.IntN(4) {
				heard += c.line() + "\n"
			}
			d.ok(c.Process.Kill())
			for line := range strings.Lines(heard + string(must(io.ReadAll(c.out)))) {
				var key int
				var id string
				must(fmt.Sscan(line, &key, &id))
				equal(t, fmt.Sprint("the action of key ", key), id, cmp.Or(acknowledged[key], id))
				acknowledged[key], next = id, max(next, key+1)
			}
			refused(t, c.Wait())
		}
	}
	paid := map[store.ActionID]int{}
	for _, entry := range all(d.Ledger("")) {
		paid[entry.Action]++
	}
	for key, id := range acknowledged {
		equal(t, fmt.Sprint("payments of key ", key), paid[store.ActionID(id)], 1)
	}
	for key := range next + 1 { // one may have been committed, and never heard of
		d.pay(key)
	}
	equal(t, "paid", d.paid(), store.Cents(next+1))
}

// pay takes a refund of a cent through the gate, and is safe to repeat.
func (d *desk) pay(key int) store.ActionID {
	a := must(d.propose(with(refundOf(ada, "big", "0.01"), func(p *guard.Proposal) { p.Key = fmt.Sprint("k", key) })))
	if _, err := d.decide(lead, guard.Approve, a); err != nil && !strings.Contains(err.Error(), "already approved") {
		panic(err)
	}
	return a.ID
}
