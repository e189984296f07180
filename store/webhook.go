package store

import "time"

// The trail records of webhooks. Their Causes are the webhook's id and its host.
const (
	EventWebhookAdded   Event = "webhook_added"
	EventWebhookRemoved Event = "webhook_removed"
)

type (
	// WebhookID is such as W-7GQ2KD.
	WebhookID string
	// WebhookFormat is the form of a webhook's bodies.
	WebhookFormat string
	// WebhookType is the type of an event that a webhook is sent, such as action.held.
	WebhookType string
)

// The formats: Standard Webhooks, and the text that Slack's incoming webhooks take.
const (
	WebhookStandard WebhookFormat = "standard"
	WebhookSlack    WebhookFormat = "slack"
)

// Webhooks isn't part of the books, since delivering an event makes no trail record.
var Webhooks = newTable[WebhookID, Webhook]("webhooks")

// Webhook says what an endpoint is sent, and how far that has got. Its address and secret are in the key folder.
type Webhook struct {
	ID     WebhookID     `json:"id"`
	Host   string        `json:"host"`
	Format WebhookFormat `json:"format"`
	// Types is empty for every type, also those of later releases.
	Types   []WebhookType `json:"types,omitempty"`
	AddedIn int64         `json:"added_in"` // the trail record

	// Cursor is the last trail record that has been dealt with. A hold falls overdue with no record, so DueCursor does
	// the same for the keys of [Queue].
	Cursor    int64  `json:"cursor"`
	DueCursor string `json:"due_cursor"`
	Delivered int64  `json:"delivered"`

	// Failure is why the last attempt failed, if it did. Failures counts them since FailingSince.
	Failure      string    `json:"failure,omitempty"`
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	// Disabled says that the endpoint asked for no more.
	Disabled bool `json:"disabled,omitempty"`
}
