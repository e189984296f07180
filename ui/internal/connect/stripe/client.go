// Package stripe reads payments from Stripe as orders, and refunds them.
package stripe

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	api "github.com/stripe/stripe-go/v85"

	"countersign/ui/internal/connect"
)

// Client is a [connect.Service] for one Stripe account.
type Client struct {
	config   connect.Config
	key, url string
	// The backend links less than stripe-go's Client does, and sends the very body that a dry run shows.
	backend api.Backend
}

// New reads STRIPE_API_KEY and CONSOLE_STRIPE_URL, and sends nothing.
func New(config connect.Config) (*Client, error) {
	key, err := config.Secret("STRIPE_API_KEY")
	switch {
	case err != nil:
		return nil, err
	case key == "":
		return nil, errors.New("STRIPE_API_KEY isn't set: set it to a restricted key (rk_…) or a secret key (sk_…) from Stripe's dashboard")
	case strings.HasPrefix(key, "pk_"):
		return nil, errors.New("STRIPE_API_KEY is a publishable key, which can't read payments: use a restricted key (rk_…) or a secret key (sk_…)")
	}
	base, err := config.BaseURL("CONSOLE_STRIPE_URL", api.APIURL)
	if err != nil {
		return nil, err
	}
	return &Client{config: config, key: key, url: base, backend: api.GetBackendWithConfig(api.APIBackend, &api.BackendConfig{
		URL: &base, HTTPClient: connect.HTTPClient(),
		EnableTelemetry: new(false), LeveledLogger: &api.LeveledLogger{Level: api.LevelNull},
		// A refund is sent again only after a look at the charge's refunds, so the library mustn't repeat it.
		MaxNetworkRetries: new(int64(0)),
	})}, nil
}

// Name is "Stripe".
func (c *Client) Name() string { return "Stripe" }

// Account is a short hash of the key, since a restricted key can't ask which account it is for.
func (c *Client) Account() string {
	sum := sha256.Sum256([]byte(c.url + " " + c.key))
	return fmt.Sprintf("%x", sum[:4])
}

// Check reads one of each thing that the use needs. Stripe can't be asked whether a key may refund.
func (c *Client) Check(ctx context.Context, use connect.Use) ([]string, error) {
	resources := []string{"charges", "refunds", "disputes", "customers"}
	if use == connect.Syncing {
		resources = append(resources, "events")
	}
	for _, resource := range resources {
		if err := c.get(ctx, "/v1/"+resource, url.Values{"limit": {"1"}}, &list[struct{}]{}); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// list is a page of any of Stripe's lists, which run from the newest to the oldest.
type list[T any] struct {
	api.APIResource
	Data    []T  `json:"data"`
	HasMore bool `json:"has_more"`
}

const pageSize = "100" // the most that Stripe allows

// all reads every page of a list.
func all[T any](ctx context.Context, c *Client, path string, query url.Values, id func(T) string) ([]T, error) {
	var items []T
	query.Set("limit", pageSize)
	for {
		var page list[T]
		if err := c.get(ctx, path, query, &page); err != nil {
			return nil, err
		}
		items = append(items, page.Data...)
		if !page.HasMore || len(page.Data) == 0 {
			return items, nil
		}
		query.Set("starting_after", id(items[len(items)-1]))
	}
}

func (c *Client) get(ctx context.Context, path string, query url.Values, into api.LastResponseSetter) error {
	return c.config.Read(ctx, func() error {
		return c.call(http.MethodGet, path, query, &api.Params{Context: ctx}, into)
	})
}

// refusal is Stripe's answer that it didn't carry out a request.
type refusal struct {
	status int
	code   api.ErrorCode
	said   string
	// replayed says that it is the answer that Stripe first gave under this idempotency key.
	replayed bool
}

func (r refusal) Error() string { return "Stripe refused: " + r.said }

// keyText finds a key in what Stripe says, which shows its first and last characters.
var keyText = regexp.MustCompile(`\b[rs]k_[\w*.]*\w`)

// call's error is a refusal, or wraps connect.ErrAccess, or else wraps connect.ErrPassing.
func (c *Client) call(method, path string, form url.Values, params *api.Params, into api.LastResponseSetter) error {
	err := c.backend.CallRaw(method, path, c.key, []byte(form.Encode()), params, into)
	if err == nil {
		return nil
	}
	if err := params.Context.Err(); err != nil {
		return connect.Errorf(connect.ErrPassing, "%w", err)
	}
	quote := func(said string) string { return keyText.ReplaceAllString(connect.Quote(said, c.key), "[key]") }
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return connect.Errorf(connect.ErrPassing, "Stripe didn't answer at %s: %s", c.url, quote(failed.Err.Error()))
	}
	answer, ok := errors.AsType[*api.Error](err)
	if !ok { // the library's message quotes the body, which may have customers' details
		return connect.Errorf(connect.ErrPassing, "%s gave an answer that can't be read, as when Stripe is down", c.url)
	}
	refused := refusal{
		status: answer.HTTPStatusCode, code: answer.Code, said: quote(answer.Msg),
		replayed: answer.LastResponse.Header.Get("Idempotent-Replayed") == "true",
	}
	switch status := refused.status; {
	case status == http.StatusUnauthorized:
		return connect.Errorf(connect.ErrAccess, "Stripe doesn't accept STRIPE_API_KEY (%s): copy the key again from its dashboard", refused.said)
	case status == http.StatusForbidden:
		return connect.Errorf(connect.ErrAccess, "STRIPE_API_KEY lacks a permission to %s: give it that in Stripe's dashboard (%s)",
			permission(method, path), refused.said)
	case status == http.StatusTooManyRequests:
		return connect.Errorf(connect.ErrPassing, "%w", refused)
	case status >= http.StatusInternalServerError || status == http.StatusConflict || answer.Type == api.ErrorTypeIdempotency:
		return connect.Errorf(connect.ErrPassing, "Stripe answered %d: %s", status, refused.said)
	}
	return refused
}

// permission words what a request needs, such as "read disputes".
func permission(method, path string) string {
	resource, _, _ := strings.Cut(strings.TrimPrefix(path, "/v1/"), "/")
	if method == http.MethodGet {
		return "read " + resource
	}
	return "write " + resource
}
