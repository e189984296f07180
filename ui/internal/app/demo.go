package app

import (
	"errors"
	"time"

	"countersign/fixtures"
	"countersign/guard"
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

// DemoShop says which shop the open DEMO store holds. Only the parcel shop has products.
func (a *App) DemoShop() fixtures.Shop {
	if reader, err := a.Gate.Lookup("1"); err == nil {
		if offer, err := reader.Offer(); err == nil && offer.Products {
			return fixtures.Parcels
		}
	}
	return fixtures.Music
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
