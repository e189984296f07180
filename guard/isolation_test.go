package guard_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

// beside writes to the store without going through the gate.
func (d *desk) beside(write func(*store.Tx)) {
	d.t.Helper()
	d.tampered = true
	place := d.config.Dir
	if store.IsURL(place) {
		place += "?session_replication_role=replica" // no triggers
	}
	s := must(store.Open(place))
	defer s.Close()
	d.ok(s.Update(func(tx *store.Tx) error { write(tx); return nil }))
}

// misfile replaces a shop row. Such rows are staged, so it also moves the count of batches on.
func (d *desk) misfile(write func(*store.Tx)) {
	d.beside(func(tx *store.Tx) {
		write(tx)
		store.Counters.Of(store.CountIssued).Put(tx, store.IssuedBatches, 2)
	})
}

func TestASessionReadsOnlyItsOwnRows(t *testing.T) {
	d := newDesk(t)
	d.hold(refund(ada, "101"))
	session := must(d.Play(trainee, bob))
	invoices := must(session.Invoices())
	if len(invoices) != 1 || invoices[0].ID != "201" {
		t.Errorf("Bob's invoices are %v", invoices)
	}
	equal(t, "Bob's spend", must(session.Spend(2025))[0].Amount, 1500)
	equal(t, "Bob's requests", len(must(session.Requests()).Actions), 0)
	picked := all(d.Trail(0))[0]
	equal(t, "the record of playing", fmt.Sprint(picked.Type, " ", picked.Actor, " ", picked.Customer), "persona_picked tia 2")
}

func TestAnothersInvoiceLooksLikeAMissingOne(t *testing.T) {
	d := newDesk(t)
	var answers []string
	for _, id := range []store.InvoiceID{"101", "999"} {
		if _, err := must(d.Play(lead, bob)).Invoice(id); !errors.Is(err, guard.ErrNotFound) {
			t.Errorf("reading invoice %s: %v", id, err)
		}
		a := d.ask("", refund(bob, id)).Action
		d.is(a, store.Blocked, "not_their_invoice", "refund")
		answers = append(answers, strings.ReplaceAll(guard.Tell(a), string(id), "N"))
	}
	equal(t, "the answer for a missing invoice", answers[1], answers[0])
	says(t, answers[0], "a refund on invoice N")
}

func TestAnothersThreadLooksLikeAMissingOne(t *testing.T) {
	d := newDesk(t)
	thread := d.ask("", credit(ada, "1")).Action.Thread
	d.approve(d.hold(refund(ada, "101")))
	session := must(d.Play(lead, bob))
	missing := errOf(session.Begin("C-99", "hello"))
	for _, id := range []store.ThreadID{thread, "1", "N-1"} {
		for _, err := range []error{errOf(session.Begin(id, "hello")), errOf(session.Messages(id, 0))} {
			if !errors.Is(err, guard.ErrNotFound) || err.Error() != missing.Error() {
				t.Errorf("thread %s: %v", id, err)
			}
		}
	}
}

func TestATurnActsOnlyForItsOwnCustomer(t *testing.T) {
	d := newDesk(t)
	adas := d.ask("", credit(ada, "1")).Action.Thread
	turn := d.turn(bob, "", "Credit Ada, please.")
	turn.Thread = adas
	a := must(turn.Propose(t.Context(), credit(ada, "2"))).Action
	equal(t, "whose credit it is", a.Customer, bob)
	equal(t, "messages in Ada's thread", len(must(must(d.Lookup(ada)).Messages(adas, 0))), 2)
}

func TestARowFiledUnderTheWrongCustomerStopsTheRead(t *testing.T) {
	type read = func(*guard.Session) (any, error)
	invoices := func(s *guard.Session) (any, error) { return s.Invoices() }
	account := func(s *guard.Session) (any, error) { return s.Account() }
	requests := func(s *guard.Session) (any, error) { return s.Requests() }
	for name, c := range map[string]struct {
		misfile func(*store.Tx)
		reads   []read
	}{
		"invoice": {
			func(tx *store.Tx) { store.Invoices.Of(bob).Put(tx, "101", bill("101", ada, day, 4500)) },
			[]read{
				invoices, account, func(s *guard.Session) (any, error) { return s.Invoice("101") },
				func(s *guard.Session) (any, error) { return s.Spend(0) },
			},
		},
		"customer": {
			func(tx *store.Tx) { store.Customers.Put(tx, bob, store.Customer{ID: ada}) }, []read{account},
		},
		"past refund": {
			func(tx *store.Tx) {
				store.Histories.Of(bob).Put(tx, "201", store.History{Customer: ada, Refunds: []store.ListedRefund{{Amount: 100}}})
			},
			[]read{invoices, requests},
		},
		"dispute": {
			func(tx *store.Tx) {
				store.Accounts.Put(tx, bob, store.Account{Disputes: []store.Dispute{{Customer: ada}}})
			},
			[]read{account},
		},
		"action":  {func(tx *store.Tx) { store.Requests.Of(bob).Put(tx, "H-1", "H-1") }, []read{requests}},
		"handoff": {func(tx *store.Tx) { store.Handoffs.Of(bob).Put(tx, "T-1", store.Handoff{Customer: ada}) }, []read{requests}},
		"thread": {
			func(tx *store.Tx) { store.Threads.Of(bob).Put(tx, "C-1", store.Thread{ID: "C-1", Customer: ada}) },
			[]read{
				func(s *guard.Session) (any, error) { return s.Threads() },
				func(s *guard.Session) (any, error) { return s.Messages("C-1", 0) },
				func(s *guard.Session) (any, error) { return s.Begin("C-1", "hello") },
			},
		},
		"claim": {
			func(tx *store.Tx) {
				store.Claims.Put(tx, "201", []store.Claim{
					{Action: "H-1", Customer: bob, Invoice: "201", Kind: store.Refund, Status: store.Rejected, Stands: true},
				})
			},
			[]read{func(s *guard.Session) (any, error) {
				return must(s.Begin("", "Refund it.")).Propose(t.Context(), refund(bob, "201"))
			}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.ask("", refund(ada, "101"))
			session := must(d.Play(lead, bob))
			d.misfile(c.misfile)
			for i, read := range c.reads {
				before := d.records()
				result, err := read(session)
				if !errors.Is(err, guard.ErrForeignRow) || strings.Contains(fmt.Sprintf("%+v", result), "Customer:1") {
					t.Errorf("read %d gave %+v, %v", i, result, err)
				}
				if last := all(d.Trail(0))[0]; last.N == before || last.Type != store.EventTurnAborted {
					t.Errorf("read %d is not on the trail", i)
				}
			}
		})
	}
}

func TestAMisfiledRowNeitherOpensASessionNorPays(t *testing.T) {
	d := newDesk(t)
	d.misfile(func(tx *store.Tx) {
		store.Customers.Put(tx, euro, store.Customer{ID: ada})
		store.Invoices.Of(bob).Put(tx, "101", bill("101", ada, day, 4500))
	})
	if _, err := d.Play(lead, euro); !errors.Is(err, guard.ErrForeignRow) {
		t.Errorf("playing a row that names Ada: %v", err)
	}
	d.admit(refundOf(bob, "101", "5"), store.Blocked, "not_their_invoice", "refund")
}
