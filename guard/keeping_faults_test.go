package guard_test

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestOneWriteWithTheClockAYearAheadExpiresNothing(t *testing.T) {
	d := newDesk(t)
	waiting := d.hold(refund(ada, "101"))
	for range 2 {
		d.pass(365 * day)
		d.ok(d.Sweep())
		d.set("", "season", d.Now().Format("15h"))
		refused(t, errOf(d.decide(lead, guard.Approve, waiting)), "expired")
		says(t, strings.Join(must(d.Troubles()), ""), "the clock says 2026")
		d.pass(-365*day + 2*time.Hour)
		d.set("", "season", d.Now().Format("15h"))
	}
	d.approve(waiting)

	forgotten := d.hold(refund(bob, "201"))
	d.pass(365 * day)
	d.ok(d.Sweep())
	d.pass(time.Hour)
	d.ok(d.Sweep())
	equal(t, "the end of a hold in a store that really stood idle", all(d.Story(forgotten.ID))[1].Type, store.EventExpired)
}

func TestALeadWhoCameAfterTheBackupCanRestoreIt(t *testing.T) {
	d := newDesk(t)
	older := d.backup()
	must(d.SetReviewer(lead, store.Reviewer{Name: "noor", Role: store.RoleLead}))
	d.ok(d.RemoveReviewer("noor", lead))
	d.ok(d.RemoveReviewer("noor", lead2))
	staff := must(d.Reviewers())
	refused(t, errOf(d.restore(older, true)), "not a lead")
	must(guard.Restore(t.Context(), d.config, bytes.NewReader(older), guard.Restoring{By: "noor", AcceptLoss: true}))
	equal(t, "the same staff", slices.Equal(must(d.Reviewers()), staff), true)
}

func TestAnErasureThatWasCutShortIsReportedUntilItIsFinished(t *testing.T) {
	if os.Getenv(suiteServer) != "" {
		t.Skip("it is about a file")
	}
	d := newDesk(t)
	d.ok(os.MkdirAll(d.path("console.db.new/in the way"), 0o700))
	refused(t, errOf(d.Erase(t.Context(), lead, ada)), "isn't finished")
	says(t, strings.Join(must(d.Troubles()), ""), "console erase --customer 1 --yes")
	d.ok(os.RemoveAll(d.path("console.db.new")))
	must(d.Erase(t.Context(), lead, ada))
	equal(t, "troubles", len(must(d.Troubles())), 0)
}
