// Package hooks keeps a store's webhooks: their secrets, the events that records make, and how far each has got. It sends
// nothing.
package hooks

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
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

const (
	maxWebhooks   = 20
	maxWebhookURL = 4096
	secretBytes   = 32
)

// Set is a store's webhooks.
type Set struct {
	Store  *store.Store
	KeyDir string
	Now    func() time.Time
}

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

func (s Set) endpointFile(id store.WebhookID) string {
	return filepath.Join(s.KeyDir, "webhook."+string(id)+".secret")
}

func (s Set) withEndpoint(row store.Webhook) Webhook {
	path := s.endpointFile(row.ID)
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

// New makes a webhook with a new id and secret. It never quotes the address in an error.
func New(address string, format store.WebhookFormat, types []string) (hook Webhook, err error) {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" || len(address) > maxWebhookURL {
		return hook, errors.New("that is not a web address: write it like https://example.com/hooks/countersign")
	}
	if hook.Host, err = clean.ID("webhook's host", clean.Lower(parsed.Hostname())); err != nil {
		return hook, err
	}
	if format == "" && hook.Host == "hooks.slack.com" {
		format = store.WebhookSlack
	}
	hook.Format = cmp.Or(clean.Lower(format), store.WebhookStandard)
	if formats := []string{string(store.WebhookStandard), string(store.WebhookSlack)}; !slices.Contains(formats, string(hook.Format)) {
		return hook, errors.New(policy.Unknown("format", clean.Text(string(format)), formats))
	}
	secret := make([]byte, secretBytes)
	_, _ = rand.Read(secret) // it never fails
	hook.ID, hook.URL = store.WebhookID("W-"+rand.Text()[:6]), address
	hook.Secret = "whsec_" + base64.StdEncoding.EncodeToString(secret)
	hook.Types, err = typesNamed(types)
	return hook, err
}

// Add stores a new webhook, which will hear of what comes after the trail's last record, and keeps its secret.
func (s Set) Add(tx *store.Tx, hook *Webhook) error {
	others := store.Webhooks.List(tx, 0)
	if len(others) >= maxWebhooks {
		return fmt.Errorf("a store can have %d webhooks: remove one first", maxWebhooks)
	}
	for _, other := range others {
		if s.withEndpoint(other).URL == hook.URL && other.Format == hook.Format && slices.Equal(other.Types, hook.Types) {
			return fmt.Errorf("%s already sends those events there: remove it first, if you want a new secret", other.ID)
		}
	}
	data, _ := json.Marshal(endpoint{hook.URL, hook.Secret}) //nolint:gosec // this file is the secret's place
	if err := store.ReplaceFile(s.endpointFile(hook.ID), append(data, '\n'), true); err != nil {
		return fmt.Errorf("can't keep the webhook's secret in the key folder: %w", err)
	}
	hook.AddedIn = trail.Last(tx)
	hook.Cursor, hook.DueCursor = hook.AddedIn, books.QueueKey(s.Now(), store.Action{})
	store.Webhooks.Put(tx, hook.ID, hook.Webhook)
	return nil
}

// DeleteSecret deletes the address and secret of a webhook that has been removed.
func (s Set) DeleteSecret(id store.WebhookID) error {
	if err := os.Remove(s.endpointFile(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is removed, but its secret is still on the disk (%w): delete that file", id, err)
	}
	return nil
}

// Enable forgets a webhook's failures.
func (s Set) Enable(id store.WebhookID) error {
	return s.change(id, func(_ *store.Tx, row *store.Webhook) { clearFailure(row) })
}

// List lists the webhooks, the oldest first.
func (s Set) List() (hooks []Webhook, err error) {
	var rows []store.Webhook
	err = s.Store.View(func(tx *store.Tx) error { rows = store.Webhooks.List(tx, 0); return nil })
	for _, row := range rows {
		hooks = append(hooks, s.withEndpoint(row))
	}
	slices.SortFunc(hooks, func(a, b Webhook) int { return cmp.Compare(a.AddedIn, b.AddedIn) })
	return hooks, err
}

// Lost lists the files in the key folder of webhooks that the store doesn't have, as after it is restored from a
// backup that is older than they are.
func (s Set) Lost() (paths []string, err error) {
	hooks, err := s.List()
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(s.KeyDir)
	for _, file := range files {
		path := filepath.Join(s.KeyDir, file.Name())
		isEndpoint, _ := filepath.Match(filepath.Base(s.endpointFile("W-*")), file.Name())
		if isEndpoint && !slices.ContainsFunc(hooks, func(h Webhook) bool { return s.endpointFile(h.ID) == path }) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// change does nothing to a webhook that has been removed meanwhile.
func (s Set) change(id store.WebhookID, change func(*store.Tx, *store.Webhook)) error {
	return s.Store.Update(func(tx *store.Tx) error {
		if row, ok := store.Webhooks.Get(tx, id); ok {
			change(tx, &row)
			store.Webhooks.Put(tx, id, row)
		}
		return nil
	})
}
