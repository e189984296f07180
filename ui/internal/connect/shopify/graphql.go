package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"countersign/ui/internal/connect"
)

// variables are an operation's, by name.
type variables map[string]any

func (c *Client) endpoint() string { return c.base + "/admin/api/" + APIVersion + "/graphql.json" }

// requestBody is what is posted for an operation.
func requestBody(operation string, with variables) string {
	body, _ := json.Marshal(struct { // variables are only strings, numbers and structs of them
		Query     string    `json:"query"`
		Variables variables `json:"variables,omitempty"`
	}{strings.Join(strings.Fields(operation), " "), with})
	return string(body)
}

// envelope is any answer. Shopify reports most errors with status 200.
type envelope struct {
	Data   json.RawMessage
	Errors []struct {
		Message    string
		Extensions struct{ Code, RequiredAccess string }
	}
	Extensions struct {
		Cost struct {
			RequestedQueryCost float64
			ThrottleStatus     struct{ CurrentlyAvailable, RestoreRate float64 }
		}
	}
}

// wait is how long it will be until the shop's allowance covers the operation.
func (e envelope) wait() time.Duration {
	cost := e.Extensions.Cost
	seconds := (cost.RequestedQueryCost - cost.ThrottleStatus.CurrentlyAvailable) / max(cost.ThrottleStatus.RestoreRate, 1)
	return time.Duration(min(max(seconds, 1), 30) * float64(time.Second))
}

// Two errors that say that the operation wasn't run.
var (
	errThrottled = errors.New("it is throttled")
	errTooCostly = errors.New("it costs too much")
)

const maxThrottles = 10

// aboutCustomerData finds the denials that no scope will mend.
var aboutCustomerData = regexp.MustCompile(`(?i)protected|not approved`)

// query runs an operation that changes nothing, and so can be repeated.
func (c *Client) query(ctx context.Context, operation string, with variables, into any) error {
	return c.config.Read(ctx, func() error { return c.run(ctx, requestBody(operation, with), into) })
}

// run posts an operation, and repeats it only when Shopify says that it was throttled.
func (c *Client) run(ctx context.Context, body string, into any) error {
	for throttles := 1; ; throttles++ {
		answer, err := c.exchange(ctx, body)
		if err == nil {
			if json.Unmarshal(answer.Data, into) != nil {
				return c.unreadable()
			}
			return nil
		}
		if !errors.Is(err, errThrottled) || throttles == maxThrottles {
			return err
		}
		if err := c.config.Wait(ctx, answer.wait()); err != nil {
			return err
		}
	}
}

func (c *Client) unreadable() error {
	return connect.Errorf(connect.ErrPassing, "the answer from %s can't be read as Shopify's", c.base)
}

func (c *Client) exchange(ctx context.Context, body string) (answer envelope, err error) {
	if err := c.authorize(ctx); err != nil {
		return answer, err
	}
	status, data, err := c.post(ctx, c.endpoint(), body, http.Header{"Content-Type": {"application/json"}, "X-Shopify-Access-Token": {c.token}})
	throttled := connect.Errorf(errThrottled, "Shopify is limiting this app's requests: try again in a minute")
	switch {
	case err != nil:
		return answer, err
	case status == http.StatusTooManyRequests:
		return answer, throttled
	case status != http.StatusOK:
		return answer, c.statusError(status)
	case json.Unmarshal(data, &answer) != nil:
		return answer, c.unreadable()
	case len(answer.Errors) == 0:
		return answer, nil
	}
	// Data may come with errors, and isn't used: an email that was withheld would read as a guest's order.
	first := answer.Errors[0]
	said := connect.Quote(first.Message, c.token, c.clientSecret)
	switch first.Extensions.Code {
	case "THROTTLED":
		return answer, throttled
	case "MAX_COST_EXCEEDED":
		return answer, connect.Errorf(errTooCostly, "Shopify refused: %s", said)
	case "ACCESS_DENIED", "SHOP_INACTIVE":
		if aboutCustomerData.MatchString(said) {
			return answer, connect.Errorf(connect.ErrAccess, "the Shopify app may not read protected customer data: "+
				"in its settings, ask for that, with the fields name, email, address and phone (%s)", said)
		}
		if needs := connect.Quote(first.Extensions.RequiredAccess); !strings.Contains(said, needs) {
			said += "; it needs " + needs
		}
		return answer, connect.Errorf(connect.ErrAccess, "the Shopify app lacks a permission: give it that in the app's settings (%s)", said)
	case "INTERNAL_SERVER_ERROR":
		return answer, connect.Errorf(connect.ErrPassing, "Shopify failed: %s", said)
	}
	return answer, fmt.Errorf("the answer from Shopify is an error: %s", said)
}

// mutate runs an operation that changes something. Unless Shopify says that it wasn't run, an error leaves the outcome
// unknown: even a denied permission may be about the answer alone.
func (c *Client) mutate(ctx context.Context, body string, into any) error {
	err := c.run(ctx, body, into)
	if err == nil || errors.Is(err, errThrottled) || errors.Is(err, errTooCostly) {
		return err
	}
	return connect.Unknown(err)
}

// userErrors are Shopify's reasons for not making a change.
type userErrors []struct{ Message string }

func (c *Client) refusal(reasons userErrors) error {
	var said []string
	for _, reason := range reasons {
		said = append(said, connect.Quote(reason.Message, c.token, c.clientSecret))
	}
	if said == nil {
		return nil
	}
	return connect.ForPerson("Shopify refused: %s", strings.Join(said, "; "))
}
