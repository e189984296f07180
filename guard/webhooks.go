package guard

import (
	"context"
	"errors"
	"time"

	"countersign/guard/internal/hooks"
	"countersign/store"
)

type (
	// Webhook is an endpoint that is told what happens at the desk.
	Webhook = hooks.Webhook
	// WebhookEvent is something that happened, as a webhook is told it. It has ids, kinds and amounts, and no free text.
	WebhookEvent = hooks.WebhookEvent
)

func (g *Gate) hooks() hooks.Set { return hooks.Set{Store: g.store, KeyDir: g.keyDir(), Now: g.Now} }

// WebhookTypes lists the types of event.
func WebhookTypes() []string { return hooks.Types() }

// AddWebhook has the events from now on sent to an address: those of the types named, or all if there are none.
// A type such as action.* names its whole family.
func (g *Gate) AddWebhook(by store.Name, address string, format store.WebhookFormat, types []string) (Webhook, error) {
	hook, err := hooks.New(address, format, types)
	if err != nil {
		return Webhook{}, err
	}
	err = g.writeAs(by, lead("add a webhook"), func(t *txn) error {
		t.record(store.Record{Type: store.EventWebhookAdded, Causes: []string{string(hook.ID), hook.Host}})
		return g.hooks().Add(t.Tx, &hook)
	})
	return hook, err
}

// RemoveWebhook stops a webhook, and deletes its address and secret. Events that were waiting for it aren't sent.
func (g *Gate) RemoveWebhook(by store.Name, id store.WebhookID) error {
	err := g.writeAs(by, lead("remove a webhook"), func(t *txn) error {
		row, ok := store.Webhooks.Get(t.Tx, id)
		if !ok {
			return errors.New("there is no such webhook: `console webhook list` shows their ids")
		}
		t.record(store.Record{Type: store.EventWebhookRemoved, Causes: []string{string(id), row.Host}})
		store.Webhooks.Delete(t.Tx, id)
		return nil
	})
	if err != nil {
		return err
	}
	return g.hooks().DeleteSecret(id)
}

// Webhooks lists the webhooks, the oldest first.
func (g *Gate) Webhooks() ([]Webhook, error) { return g.hooks().List() }

// LostWebhooks lists the files in the key folder of webhooks that the store doesn't have, as after it is restored from a
// backup that is older than they are.
func (g *Gate) LostWebhooks() (paths []string, err error) { return g.hooks().Lost() }

// EnableWebhook forgets a webhook's failures, once its endpoint has been seen to work.
func (g *Gate) EnableWebhook(id store.WebhookID) error { return g.hooks().Enable(id) }

// WebhookBacklog counts the events that wait for a webhook, up to most, and says when the oldest happened.
func (g *Gate) WebhookBacklog(hook Webhook, most int) (count int, oldest time.Time, err error) {
	return g.hooks().Backlog(hook, most)
}

// DeliverEvents hands the events that wait for a webhook to send, in order, and stops at the first that fails. That
// failure is stored, so it must not quote the address.
//
// An event counts as delivered only after send returns, so a crash repeats one and never loses one. No transaction is
// open meanwhile. One process at a time delivers to a webhook, and another waits its turn.
func (g *Gate) DeliverEvents(ctx context.Context, id store.WebhookID, send func(WebhookEvent) error) error {
	return g.hooks().Deliver(ctx, id, send)
}
