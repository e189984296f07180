package guard_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestEachRoleApprovesUpToItsLimit(t *testing.T) {
	d := newDesk(t)
	for by, limit := range map[store.Name]string{trainee: "5", reviewer: "50"} {
		over := d.hold(refundOf(ada, "big", limit+".01"))
		refused(t, must(d.Card(by, over.ID)).Barred, "over your $"+limit+".00 limit")
		refused(t, errOf(d.decide(by, guard.Approve, over)), "over your $"+limit+".00 limit")
		equal(t, "at the limit", must(d.decide(by, guard.Approve, d.hold(refundOf(ada, "big", limit)))).Status, store.Applied)
	}
	equal(t, "lowered to the limit", must(d.edit(trainee, d.hold(refund(bob, "201")), "5")).Status, store.Applied)
	euros := d.hold(refund(euro, "euros"))
	refused(t, errOf(d.decide(reviewer, guard.Approve, euros)), "only a lead")
	d.approve(euros)
}

func TestNobodyApprovesTheirOwnEscalation(t *testing.T) {
	d := newDesk(t)
	a := must(d.decide(lead2, guard.Escalate, d.hold(refund(ada, "101"))))
	refused(t, errOf(d.decide("Luis", guard.Approve, a)), "you escalated")
	refused(t, errOf(d.edit(lead2, d.reopen(d.reject(a)), "1")), "you escalated")
	d.approve(a)
}

func TestEachActNeedsItsRoleAndIsRecordedWithItsActor(t *testing.T) {
	d := external(t)
	ctx, ranks := context.Background(), []store.Name{"stranger", "", auditor, trainee, reviewer, lead2}
	owed := func() store.ActionID { return d.admit(credit(bob, "1"), store.Applied).ID }
	held, settled, voided := d.hold(refund(ada, "101")), owed(), owed()
	owed()
	for _, c := range []struct {
		least store.Name
		act   func(by store.Name) error
	}{
		{trainee, func(by store.Name) error { return errOf(d.Play(by, ada)) }},
		{trainee, func(by store.Name) error { return errOf(d.decide(by, guard.Reject, held)) }},
		{reviewer, func(by store.Name) error { return errOf(d.decide(by, guard.Reopen, held)) }},
		{reviewer, func(by store.Name) error { return errOf(d.OpenDispute(by, ada, "", "")) }},
		{reviewer, func(by store.Name) error { return errOf(d.CloseDispute(by, "D-1")) }},
		{reviewer, func(by store.Name) error { return errOf(d.Settle(by, settled, "ref")) }},
		{lead2, func(by store.Name) error { return errOf(d.Void(ctx, by, voided, false, "")) }},
		{reviewer, func(by store.Name) (err error) {
			for _, failure := range d.PayOut(ctx, by, func(context.Context, store.Action) (string, error) {
				equal(t, "who runs the payout", by, reviewer)
				return "ref", nil
			}, nil) {
				err = failure
			}
			return err
		}},
		{lead2, func(by store.Name) error { return errOf(d.Grant(by, store.GrantException, ada, "")) }},
		{lead2, func(by store.Name) error { return errOf(d.ApplyPolicy(by, policyWith("# new"))) }},
		{lead2, func(by store.Name) error {
			return errOf(d.ChangeContext(by, store.ContextChange{Set: store.Context{"shift": "closed"}}))
		}},
		{lead2, func(by store.Name) error {
			d.admit(credit(ada, "1"), store.Blocked, "shift_closed")
			return errOf(d.Requeue(by))
		}},
		{lead2, func(by store.Name) error {
			return errOf(d.Import(ctx, by, store.Shop{Invoices: []store.Invoice{bill("202", bob, day, 100)}}, guard.Importing{}))
		}},
		{lead2, func(by store.Name) error { return errOf(d.SetReviewer(by, store.Reviewer{Name: "new", Role: "Lead"})) }},
		{lead2, func(by store.Name) error { return d.RemoveReviewer(by, "NEW") }},
	} {
		for _, by := range ranks {
			before := d.records()
			err := c.act(by)
			acted := slices.ContainsFunc(all(d.Trail(0)), func(e guard.Entry) bool { return e.N > before && e.Actor == by })
			if allowed := by == c.least; allowed != (err == nil) || allowed != acted {
				t.Fatalf("after record %d, %q got %v and is on the trail: %t", before, by, err, acted)
			} else if allowed {
				break
			}
		}
	}
}

func TestAStoreKeepsALeadAndEachKeyHasOneOwner(t *testing.T) {
	d := newDesk(t)
	d.ok(d.RemoveReviewer(lead, lead2))
	refused(t, d.RemoveReviewer(lead, lead), "without a lead")
	refused(t, errOf(d.SetReviewer(lead, store.Reviewer{Name: "Lena", Role: store.RoleAuditor})), "without a lead")
	refused(t, errOf(d.SetReviewer(lead, store.Reviewer{Name: "x", Role: "revewer"})), `did you mean "reviewer"`)
	key := "ssh-ed25519 " + strings.Repeat("A", 68)
	must(d.SetReviewer(lead, store.Reviewer{Name: trainee, Role: store.RoleTrainee, PublicKey: key}))
	equal(t, "the key after a promotion", must(d.SetReviewer(lead, store.Reviewer{Name: trainee, Role: store.RoleReviewer})).PublicKey, key)
	refused(t, errOf(d.SetReviewer(lead, store.Reviewer{Name: "x", Role: store.RoleLead, PublicKey: key})), "tia's")
	equal(t, "people", len(must(d.Reviewers())), 4)
}
