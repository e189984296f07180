// Package webhook tells other systems what happens at the desk. The gate says which events wait for which endpoint;
// this package words them, signs them as Standard Webhooks, and sends them.
package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"countersign/guard"
)

const (
	attemptTime = 15 * time.Second
	// maxAnswer is how much of an answer is read, and thrown away, so that its connection can be used again.
	maxAnswer = 64 << 10
)

// client goes only where the user said: through no proxy, and after no redirect.
var client = &http.Client{
	Timeout:       attemptTime,
	Transport:     &http.Transport{ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// refusal is an answer other than 2xx. Nothing that the endpoint wrote is in it, since that may quote its address.
type refusal struct {
	status int
	// wait is how long the endpoint asked to be left alone.
	wait time.Duration
}

func (r refusal) Error() string {
	text := fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status))
	if r.status/100 == 3 {
		text += ", and redirects aren't followed"
	}
	return text
}

func (r refusal) Is(target error) bool {
	return target == guard.ErrEndpointGone && r.status == http.StatusGone
}

// send makes one attempt. Its error is fit for the store and the log.
func send(ctx context.Context, hook guard.Webhook, e guard.WebhookEvent) error {
	request, err := signed(ctx, hook, e)
	if err != nil {
		return fmt.Errorf("the address or secret of %s is damaged: remove the webhook, and add it again", hook.ID)
	}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok { // which quotes the address
		return unreached(failed)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswer) // the status is the answer
	if response.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32)
	return refusal{response.StatusCode, time.Duration(seconds) * time.Second}
}

// unreached says why there was no answer. Errors about a malformed one quote it, so they are left out.
func unreached(failed *url.Error) error {
	_, network := errors.AsType[*net.OpError](failed)
	_, certificate := errors.AsType[*tls.CertificateVerificationError](failed)
	switch {
	case failed.Timeout():
		return fmt.Errorf("it gave no answer in %s", attemptTime)
	case network || certificate || errors.Is(failed, http.ErrSchemeMismatch):
		return fmt.Errorf("it can't be reached (%w)", failed.Err)
	}
	return errors.New("it hung up, or its answer was not HTTP")
}

func signed(ctx context.Context, hook guard.Webhook, e guard.WebhookEvent) (*http.Request, error) {
	payload, err := body(hook, e)
	if err != nil {
		return nil, err
	}
	signer, err := standard.NewWebhook(hook.Secret)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(e.ID, now, payload)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Countersign")
	request.Header.Set(standard.HeaderWebhookID, e.ID)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	return request, nil
}

// Test sends an event that is about nothing. If the endpoint takes it, a webhook that was disabled goes on again.
func Test(ctx context.Context, gate *guard.Gate, hook guard.Webhook) Attempt {
	e := guard.WebhookEvent{ID: "msg_test_" + rand.Text(), Type: testType, At: gate.Now()}
	attempt := Attempt{Webhook: hook.ID, Host: hook.Host, Event: e.ID, Type: e.Type, Err: hook.Unreadable}
	if attempt.Err == nil {
		attempt.Err = send(ctx, hook, e)
	}
	if attempt.Err == nil && hook.Failure != "" {
		attempt.Err = gate.EnableWebhook(hook.ID)
	}
	return attempt
}
