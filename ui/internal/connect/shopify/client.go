// Package shopify reads orders through Shopify's GraphQL Admin API, and refunds, cancels and readdresses them.
package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"countersign/ui/internal/connect"
)

// APIVersion is the version of the Admin API that the operations are written for.
const APIVersion = "2026-10"

// Client is a [connect.Service] for one shop. It is for one goroutine at a time.
type Client struct {
	config     connect.Config
	http       *http.Client
	shop, base string
	// With an app's id and secret, the token is fetched, and again before it expires.
	clientID, clientSecret string
	token                  string
	expires                time.Time
	// pageSize shrinks if Shopify finds a page too costly.
	pageSize int
	// serverTime is that of the last answer.
	serverTime time.Time
}

// The ways to write a shop's name: alone, as its myshopify.com address, or as the address of its admin pages.
var shopName = regexp.MustCompile(`^(?:https?://)?(?:admin\.shopify\.com/store/([a-z0-9][a-z0-9-]*)|([a-z0-9][a-z0-9-]*)(?:\.myshopify\.com)?)(?:/.*)?$`)

// New reads SHOPIFY_SHOP, CONSOLE_SHOPIFY_URL, and either SHOPIFY_ACCESS_TOKEN or SHOPIFY_CLIENT_ID and
// SHOPIFY_CLIENT_SECRET. It sends nothing.
func New(config connect.Config) (*Client, error) {
	given := strings.ToLower(strings.Trim(config.Getenv("SHOPIFY_SHOP"), " \t\r\n\"'"))
	name := shopName.FindStringSubmatch(given)
	switch {
	case given == "":
		return nil, errors.New("SHOPIFY_SHOP isn't set: set it to the shop's address, such as example.myshopify.com")
	case name == nil:
		return nil, errors.New("SHOPIFY_SHOP must be the shop's myshopify.com address, and not its own domain: " +
			"Shopify's admin shows it under Settings, Domains")
	}
	c := &Client{config: config, http: connect.HTTPClient(), shop: name[1] + name[2] + ".myshopify.com", pageSize: ordersInPage}
	var errs [4]error
	c.base, errs[0] = config.BaseURL("CONSOLE_SHOPIFY_URL", "https://"+c.shop)
	if c.token, errs[1] = config.Secret("SHOPIFY_ACCESS_TOKEN"); c.token == "" {
		c.clientID, errs[2] = config.Secret("SHOPIFY_CLIENT_ID")
		c.clientSecret, errs[3] = config.Secret("SHOPIFY_CLIENT_SECRET")
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	if c.token == "" && (c.clientID == "" || c.clientSecret == "") {
		return nil, errors.New("SHOPIFY_ACCESS_TOKEN isn't set: set it to an app's Admin API access token, " +
			"or set SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET for an app from Shopify's Dev Dashboard")
	}
	return c, nil
}

// Name is "Shopify".
func (c *Client) Name() string { return "Shopify" }

// Account is the shop's address.
func (c *Client) Account() string { return c.shop }

// Check asks which scopes the app has been given.
func (c *Client) Check(ctx context.Context, use connect.Use) ([]string, error) {
	scopes, err := c.scopes(ctx)
	switch writes := slices.Contains(scopes, "write_orders"); {
	case err != nil:
		return nil, err
	case use == connect.Paying && !writes:
		return nil, missingScope("write_orders")
	case !writes && !slices.Contains(scopes, "read_orders"):
		return nil, missingScope("read_orders")
	case use == connect.Syncing && !slices.Contains(scopes, allOrders):
		return []string{"without the scope " + allOrders + ", Shopify shows only the last 60 days of orders: import an export for older ones"}, nil
	case use != connect.Syncing && !slices.ContainsFunc(scopes, showsLocations):
		return []string{"without the scope read_locations, a refunded item that hasn't shipped isn't restocked, and may still be sent"}, nil
	}
	return nil, nil
}

const allOrders = "read_all_orders"

func showsLocations(scope string) bool {
	return strings.HasSuffix(scope, "_locations") || strings.HasSuffix(scope, "_inventory")
}

func (c *Client) scopes(ctx context.Context) ([]string, error) {
	var answer struct {
		CurrentAppInstallation struct{ AccessScopes []struct{ Handle string } }
	}
	err := c.query(ctx, scopesQuery, nil, &answer)
	var scopes []string
	for _, scope := range answer.CurrentAppInstallation.AccessScopes {
		scopes = append(scopes, scope.Handle)
	}
	return scopes, err
}

func missingScope(scope string) error {
	return connect.Errorf(connect.ErrAccess, "the Shopify app lacks the scope %s: add it in the app's settings, and install the app again", scope)
}

// authorize makes sure that there is a token that is still good.
func (c *Client) authorize(ctx context.Context) error {
	if c.clientID == "" || time.Now().Before(c.expires) {
		return nil
	}
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {c.clientID}, "client_secret": {c.clientSecret}}
	status, body, err := c.post(ctx, c.base+"/admin/oauth/access_token", form.Encode(),
		http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	if err != nil {
		return err
	}
	var grant struct {
		Token   string `json:"access_token"`
		Seconds int    `json:"expires_in"`
	}
	if json.Unmarshal(body, &grant) != nil || grant.Token == "" {
		return connect.Errorf(connect.ErrAccess, "%s gives no token for SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET (status %d): "+
			"check both, and that the app is installed on that shop", c.shop, status)
	}
	c.token, c.expires = grant.Token, time.Now().Add(time.Duration(grant.Seconds)*time.Second/2)
	return nil
}

const maxAnswer = 64 << 20

// post's error is a passing fault.
func (c *Client) post(ctx context.Context, to, body string, header http.Header) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = header
	request.Header.Set("Accept", "application/json")
	response, err := c.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		answer, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return 0, nil, connect.Errorf(connect.ErrPassing, "Shopify didn't answer at %s: %w", c.base, err)
	}
	if response.StatusCode >= http.StatusInternalServerError {
		return 0, nil, connect.Errorf(connect.ErrPassing, "Shopify answered %d", response.StatusCode)
	}
	c.serverTime = connect.ServerTime(response.Header)
	return response.StatusCode, answer, nil
}

// statusError words an answer that isn't GraphQL's.
func (c *Client) statusError(status int) error {
	switch {
	case status == http.StatusUnauthorized && c.clientID != "":
		c.expires = time.Time{}
		return connect.Errorf(connect.ErrPassing, "Shopify no longer accepts the app's token")
	case status == http.StatusUnauthorized:
		return connect.Errorf(connect.ErrAccess, "%s doesn't accept SHOPIFY_ACCESS_TOKEN: it is wrong, expired or another shop's. "+
			"For an app whose tokens last a day, unset it and set SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET", c.shop)
	case status == http.StatusNotFound:
		return connect.Errorf(connect.ErrAccess, "Shopify has no shop at %s: check SHOPIFY_SHOP", c.shop)
	case status == http.StatusPaymentRequired || status == http.StatusForbidden || status == http.StatusLocked:
		return connect.Errorf(connect.ErrAccess, "Shopify has frozen or locked %s, or shut this app out (status %d): look in its admin", c.shop, status)
	}
	return fmt.Errorf("%s answered %d, which isn't how Shopify answers: check SHOPIFY_SHOP", c.base, status)
}
