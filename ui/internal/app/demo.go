package app

import (
	"errors"
	"time"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
)

// createDemo makes a DEMO store of one shop. With reset, it replaces the DEMO store that is there.
func (a *App) createDemo(shop fixtures.Shop, reset bool) error {
	// The demo's history is played on a clock of its own, and with no model.
	past := newSeeder(shop, a.Reviewer, a.Clock)
	config := guard.Config{Dir: a.Data, KeyDir: a.KeyDir, Clock: func() time.Time { return past.clock }}
	made, err := guard.Create(config, guard.Setup{Lead: a.Reviewer, Demo: true, Reset: reset, Fill: past.seed})
	if err == nil {
		made.Close()
	}
	return err
}

// DemoShop says which shop the open store holds, if it is a DEMO store, or else which it is more like.
func (a *App) DemoShop() fixtures.Shop {
	for customer, err := range a.Gate.Customers() {
		if err == nil && a.shipsTo(customer.ID) {
			return fixtures.Parcels
		}
		break // any customer's reader says what the whole shop offers
	}
	return fixtures.Music
}

func (a *App) shipsTo(customer store.CustomerID) bool {
	reader, err := a.Gate.Lookup(customer)
	if err != nil {
		return false
	}
	offer, err := reader.Offer()
	return err == nil && (offer.Parcels || offer.Products)
}

// ResetDemo rebuilds the open DEMO store with the shop that it holds.
func (a *App) ResetDemo() error { return a.SwitchDemo(a.DemoShop()) }

// SwitchDemo rebuilds the open store with a shop if it is a demo store, and refuses if it isn't. Gate goes on working, in
// this process and in others.
func (a *App) SwitchDemo(shop fixtures.Shop) error {
	if a.server != nil {
		return errors.New("rebuilding would remove every reviewer's key: run `console init --demo --reset` on the server")
	}
	return a.createDemo(shop, true)
}
