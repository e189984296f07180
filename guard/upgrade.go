package guard

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"countersign/store"
)

// upgrade takes a store of format 1 to format 2, in the transaction of its first write. Until then it is only read.
func (t *txn) upgrade() {
	if setup, _ := store.Settings.Get(t.Tx, store.SetupKey); setup.Format >= store.RecordVersion {
		return
	}
	upgrade := store.Upgrade{WholeUnits: wholeUnits(t.Tx)}
	for id, dispute := range store.Disputes.All(t.Tx) {
		if dispute.ClosedAt.IsZero() {
			upgrade.Disputes = append(upgrade.Disputes, id)
		}
	}
	t.record(store.Record{Type: store.EventUpgraded, Actor: "gate", Role: store.RoleSystem, Upgrade: &upgrade})
	store.MarkFormat(t.Tx)
}

// wholeUnits finds the currencies with two scales that a store of format 1 holds. It reads bytes, since decoding every
// invoice would keep other writers waiting many times as long.
func wholeUnits(tx *store.Tx) (held []store.Currency) {
	field, seen := []byte(`"currency":"`), map[string]bool{}
	for _, rows := range []iter.Seq2[[]byte, []byte]{store.Invoices.Shelf().Rows(tx, nil), store.Customers.Raw(tx), store.Actions.Raw(tx)} {
		for _, row := range rows {
			_, rest, _ := bytes.Cut(row, field)
			if code, _, _ := bytes.Cut(rest, []byte(`"`)); !seen[string(code)] {
				seen[string(code)] = true
				if currency := store.Currency(code); currency.ISO() != currency {
					held = append(held, currency)
				}
			}
		}
	}
	slices.Sort(held)
	return held
}

// Convert makes a store count a currency with ISO 4217's decimals, where it has counted whole units. From then on, amounts
// in it reach a payout program in the smaller unit. Nothing in it may be waiting or owed.
func (g *Gate) Convert(by store.Name, code string) error {
	currency, err := store.ParseCurrency(code)
	if err != nil {
		return err
	}
	return g.writeAs(by, lead("convert a currency"), func(t *txn) error {
		if setup, _ := store.Settings.Get(t.Tx, store.SetupKey); !slices.Contains(setup.WholeUnits.Get(), currency.Whole()) {
			return fmt.Errorf("this store already counts %s with its %d decimals: there is nothing to convert", currency.Code(), currency.Decimals())
		}
		for _, id := range slices.Concat(store.Queue.List(t.Tx, 0), store.Parked.List(t.Tx, 0), store.Outbox.List(t.Tx, 0)) {
			if a, _ := store.Actions.Get(t.Tx, id); a.Currency == currency.Whole() {
				return fmt.Errorf("%s is in whole %s and isn't finished: decide and pay what is open first", id, currency.Code())
			}
		}
		t.record(store.Record{Type: store.EventConverted, Converted: currency.Whole()})
		return nil
	})
}
