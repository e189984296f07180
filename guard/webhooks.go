package guard

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"countersign/guard/internal/books"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

const (
	maxWebhooks   = 20
	maxWebhookURL = 4096
)

// Webhook is an endpoint that is told what happens at the desk.
type Webhook struct {
	store.Webhook
	// URL and Secret are from the key folder. An address can be a secret too, so neither belongs in a log.
	URL    string `json:"-"`
	Secret string `json:"-"`
	// Unreadable says why this process doesn't have them.
	Unreadable error `json:"-"`
}

// endpoint is a webhook's file in the key folder.
type endpoint struct {
	URL    string `json:"url"`
	Secret string `json:"secret"`
}

func (g *Gate) endpointFile(id store.WebhookID) string {
	keyDir, _ := g.config.keyDir()
	return filepath.Join(keyDir, "webhook."+string(id)+".secret")
}

func (g *Gate) withEndpoint(row store.Webhook) Webhook {
	path := g.endpointFile(row.ID)
	var found endpoint
	data, err := os.ReadFile(path) //nolint:gosec // the user names the folder
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%s is missing: copy it from the host where the webhook was added, or remove the webhook", path)
	case err == nil && (json.Unmarshal(data, &found) != nil || found.URL == "" || found.Secret == ""):
		err = fmt.Errorf("%s is damaged: remove the webhook, and add it again", path)
	}
	return Webhook{Webhook: row, URL: found.URL, Secret: found.Secret, Unreadable: err}
}

// AddWebhook has the events from now on sent to an address: those of the types named, or all if there are none.
// A type such as action.* names its whole family.
func (g *Gate) AddWebhook(by store.Name, address string, format store.WebhookFormat, types []string) (Webhook, error) {
	hook, err := newWebhook(address, format, types)
	if err != nil {
		return Webhook{}, err
	}
	path := g.endpointFile(hook.ID)
	return hook, g.writeAs(by, lead("add a webhook"), func(t *txn) error {
		others := store.Webhooks.List(t.Tx, 0)
		if len(others) >= maxWebhooks {
			return fmt.Errorf("a store can have %d webhooks: remove one first", maxWebhooks)
		}
		for _, other := range others {
			if g.withEndpoint(other).URL == hook.URL && other.Format == hook.Format && slices.Equal(other.Types, hook.Types) {
				return fmt.Errorf("%s already sends those events there: remove it first, if you want a new secret", other.ID)
			}
		}
		data, _ := json.Marshal(endpoint{hook.URL, hook.Secret}) //nolint:gosec // this file is the secret's place
		if err := trail.ReplaceFile(path, append(data, '\n'), true); err != nil {
			return fmt.Errorf("can't keep the webhook's secret in the key folder: %w", err)
		}
		t.record(store.Record{Type: store.EventWebhookAdded, Causes: []string{string(hook.ID), hook.Host}})
		hook.AddedIn = lastRecord(t.Tx)
		hook.Cursor, hook.DueCursor = hook.AddedIn, books.QueueKey(t.now, store.Action{})
		store.Webhooks.Put(t.Tx, hook.ID, hook.Webhook)
		return nil
	})
}

func lastRecord(tx *store.Tx) int64 {
	for n := range store.Trail.Backward().All(tx) {
		return n.Int()
	}
	return 0
}

// newWebhook never quotes the address in an error.
func newWebhook(address string, format store.WebhookFormat, types []string) (hook Webhook, err error) {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" || len(address) > maxWebhookURL {
		return hook, errors.New("that is not a web address: write it like https://example.com/hooks/countersign")
	}
	if hook.Host, err = checkID("webhook's host", lower(parsed.Hostname())); err != nil {
		return hook, err
	}
	if format == "" && hook.Host == "hooks.slack.com" {
		format = store.WebhookSlack
	}
	hook.Format = cmp.Or(lower(format), store.WebhookStandard)
	if formats := []string{string(store.WebhookStandard), string(store.WebhookSlack)}; !slices.Contains(formats, string(hook.Format)) {
		return hook, errors.New(policy.Unknown("format", Redact(string(format)), formats))
	}
	secret := make([]byte, secretBytes)
	_, _ = rand.Read(secret) // it never fails
	hook.ID, hook.URL = store.WebhookID("W-"+rand.Text()[:6]), address
	hook.Secret = "whsec_" + base64.StdEncoding.EncodeToString(secret)
	hook.Types, err = webhookTypesNamed(types)
	return hook, err
}

// Webhooks lists the webhooks, the oldest first.
func (g *Gate) Webhooks() (hooks []Webhook, err error) {
	var rows []store.Webhook
	err = g.glance(func(tx *store.Tx) { rows = store.Webhooks.List(tx, 0) })
	for _, row := range rows {
		hooks = append(hooks, g.withEndpoint(row))
	}
	slices.SortFunc(hooks, func(a, b Webhook) int { return cmp.Compare(a.AddedIn, b.AddedIn) })
	return hooks, err
}

// LostWebhooks lists the files in the key folder of webhooks that the store doesn't have, as after it is restored from a
// backup that is older than they are.
func (g *Gate) LostWebhooks() (paths []string, err error) {
	hooks, err := g.Webhooks()
	if err != nil {
		return nil, err
	}
	keyDir, _ := g.config.keyDir()
	files, err := os.ReadDir(keyDir)
	for _, file := range files {
		path := filepath.Join(keyDir, file.Name())
		isEndpoint, _ := filepath.Match(filepath.Base(g.endpointFile("W-*")), file.Name())
		if isEndpoint && !slices.ContainsFunc(hooks, func(h Webhook) bool { return g.endpointFile(h.ID) == path }) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

var errNoWebhook = errors.New("there is no such webhook: `console webhook list` shows their ids")

// RemoveWebhook stops a webhook, and deletes its address and secret. Events that were waiting for it aren't sent.
func (g *Gate) RemoveWebhook(by store.Name, id store.WebhookID) error {
	err := g.writeAs(by, lead("remove a webhook"), func(t *txn) error {
		row, ok := store.Webhooks.Get(t.Tx, id)
		if !ok {
			return errNoWebhook
		}
		t.record(store.Record{Type: store.EventWebhookRemoved, Causes: []string{string(id), row.Host}})
		store.Webhooks.Delete(t.Tx, id)
		return nil
	})
	if err != nil {
		return err
	}
	if err := os.Remove(g.endpointFile(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is removed, but its secret is still on the disk (%w): delete that file", id, err)
	}
	return nil
}

// EnableWebhook forgets a webhook's failures, once its endpoint has been seen to work.
func (g *Gate) EnableWebhook(id store.WebhookID) error {
	return g.changeWebhook(id, func(_ *store.Tx, row *store.Webhook) { clearFailure(row) })
}

// changeWebhook does nothing to a webhook that has been removed meanwhile.
func (g *Gate) changeWebhook(id store.WebhookID, change func(*store.Tx, *store.Webhook)) error {
	return g.store.Update(func(tx *store.Tx) error {
		if row, ok := store.Webhooks.Get(tx, id); ok {
			change(tx, &row)
			store.Webhooks.Put(tx, id, row)
		}
		return nil
	})
}
