package app_test

import (
	"errors"
	"testing"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheDemoStoreHasALiveQueueAndVerifies(t *testing.T) {
	a := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "lee"}, true, false))
	rules, holds := map[store.RuleID]bool{}, 0
	for hold, err := range a.Gate.Holds() {
		holds++
		for _, f := range must(hold, err).Findings {
			rules[f.Rule] = true
		}
		if card := must(a.Gate.Card("lee", hold.ID)); card.Barred != nil || card.Session.Said() == "" {
			t.Errorf("%s: barred %v, said %q", hold.ID, card.Barred, card.Session.Said())
		}
	}
	if holds != 12 {
		t.Errorf("%d holds", holds)
	}
	for _, rule := range []store.RuleID{"refund", "CS-2", "high_value", "max_blast_radius", "over_ceiling", "outside_window"} {
		if !rules[rule] {
			t.Errorf("no hold shows %s", rule)
		}
	}
	if verdict := must(a.Gate.Verify(t.Context(), guard.Verification{})); verdict.Fault != "" {
		t.Error(verdict.Fault)
	}
}

func TestResetRebuildsOnlyADemoStore(t *testing.T) {
	demo := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "lee"}, true, false))
	must(demo.Gate.Decide("lee", guard.Decision{Action: "H-4", Choice: guard.Approve}))
	if err := demo.ResetDemo(); err != nil {
		t.Fatal(err)
	}
	if card := must(demo.Gate.Card("lee", "H-4")); card.Status != store.Held {
		t.Errorf("after the reset H-4 is %s", card.Status)
	}
	must(demo.Gate.Decide("lee", guard.Decision{Action: "H-4", Choice: guard.Approve}))

	own := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "lee"}, false, false))
	if err := own.ResetDemo(); !errors.Is(err, guard.ErrNotDemo) {
		t.Errorf("got %v", err)
	}
}

func TestTheUsersOwnStoreWinsOverTheDemo(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	options := app.Options{Reviewer: "lee"}
	if !must(must(app.Open(options)).Gate.Overview("lee")).Demo {
		t.Fatal("the first start is not the demo")
	}
	must(app.Init(options, false, false))
	if must(must(app.Open(options)).Gate.Overview("lee")).Demo {
		t.Fatal("the demo was opened although there is a store")
	}
}
