package webhook

import (
	"fmt"
	"net/url"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

const (
	// mostCounted keeps a listing quick when an endpoint has been down for months.
	mostCounted = 1000
	// neglectedAfter is far longer than a running server leaves an event.
	neglectedAfter = time.Minute
)

// State is how a webhook is doing.
type State string

// The states. An unreadable webhook's file isn't in this host's key folder.
const (
	Working    State = "ok"
	Failing    State = "failing"
	Disabled   State = "disabled"
	Unreadable State = "unreadable"
)

// Status is a webhook as people and scripts see it, with nothing secret.
type Status struct {
	ID           store.WebhookID     `json:"id"`
	URL          string              `json:"url"`
	Host         string              `json:"host"`
	Format       store.WebhookFormat `json:"format"`
	Events       []string            `json:"events"`
	State        State               `json:"state"`
	Delivered    int64               `json:"delivered"`
	Waiting      int                 `json:"waiting"`
	WaitingSince time.Time           `json:"waiting_since,omitzero"`
	Failure      string              `json:"failure,omitempty"`
	Failures     int                 `json:"failures,omitempty"`
	FailingSince time.Time           `json:"failing_since,omitzero"`
}

// Describe is a webhook's status, but for what is waiting.
func Describe(hook guard.Webhook) Status {
	s := Status{
		ID: hook.ID, URL: shownAddress(hook), Host: hook.Host, Format: hook.Format, Events: []string{}, State: Working,
		Delivered: hook.Delivered, Failure: hook.Failure, Failures: hook.Failures, FailingSince: hook.FailingSince,
	}
	for _, t := range hook.Types {
		s.Events = append(s.Events, string(t))
	}
	switch {
	case hook.Unreadable != nil:
		s.State, s.Failure = Unreadable, hook.Unreadable.Error()
	case hook.Disabled:
		s.State = Disabled
	case hook.Failure != "":
		s.State = Failing
	}
	return s
}

// shownAddress leaves out the parts that can be a password: user, query, and the path of an address for Slack.
func shownAddress(hook guard.Webhook) string {
	parsed, err := url.Parse(hook.URL)
	if err != nil || hook.URL == "" {
		return hook.Host
	}
	if hook.Format == store.WebhookSlack || hook.Host == "hooks.slack.com" {
		return parsed.Scheme + "://" + parsed.Host + "/…"
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.EscapedPath()
}

// Statuses describes every webhook.
func Statuses(gate *guard.Gate) (statuses []Status, err error) {
	hooks, err := gate.Webhooks()
	for _, hook := range hooks {
		s := Describe(hook)
		if s.Waiting, s.WaitingSince, err = gate.WebhookBacklog(hook, mostCounted); err != nil {
			return nil, err
		}
		statuses = append(statuses, s)
	}
	return statuses, err
}

// Neglected says that events are waiting, and nothing seems to be sending them.
func (s Status) Neglected(now time.Time) bool {
	return s.Waiting > 0 && now.Sub(s.WaitingSince) > neglectedAfter
}

// WaitingText is the number of events that wait.
func (s Status) WaitingText() string {
	if s.Waiting == mostCounted {
		return fmt.Sprintf("%d+", s.Waiting)
	}
	return fmt.Sprint(s.Waiting)
}

// StateText is the state with its cause.
func (s Status) StateText() string {
	switch s.State {
	case Working:
		return string(s.State)
	case Unreadable:
		return fmt.Sprintf("%s: %s", s.State, s.Failure)
	}
	return fmt.Sprintf("%s since %s (%s)", s.State, view.Time(s.FailingSince), s.Failure)
}
