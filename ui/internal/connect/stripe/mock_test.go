package stripe

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"countersign/store"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/stripetest"
)

// mockKey is of the one form that stripe-mock takes.
const mockKey = "sk_test_123"

// startMock runs stripe-mock, which checks requests against Stripe's OpenAPI description, and returns its address.
func startMock(t *testing.T) string {
	program := os.Getenv("CONSOLE_TEST_STRIPE_MOCK")
	if program == "" {
		t.Skip("set CONSOLE_TEST_STRIPE_MOCK to the program stripe-mock, to check requests against Stripe's own description")
	}
	// Without both addresses, it listens on every interface.
	cmd := exec.CommandContext(t.Context(), program, "-http-addr", "127.0.0.1:0", "-https-addr", "127.0.0.1:0")
	output := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	listening := regexp.MustCompile(`Listening for HTTP at address: (127\.0\.0\.1:\d+)`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if found := listening.FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return "http://" + found[1]
		}
	}
	t.Fatal("stripe-mock didn't say where it listens")
	return ""
}

func TestStripeMockAcceptsEveryRequest(t *testing.T) {
	mock := startMock(t)
	judge := func(method, path string, header http.Header, body []byte) (int, []byte) {
		request := must(http.NewRequest(method, mock+path, bytes.NewReader(body)))
		request.Header = header.Clone()
		request.Header.Set("Authorization", "Bearer "+mockKey)
		response := must(http.DefaultClient.Do(request))
		defer response.Body.Close()
		return response.StatusCode, must(io.ReadAll(response.Body))
	}
	form := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	if status, _ := judge(http.MethodPost, "/v1/refunds", form, []byte("charge=ch_1&amont=5")); status != http.StatusBadRequest {
		t.Fatalf("stripe-mock answered a misspelt field with %d, so it checks nothing", status)
	}

	// The fake leads the client down each path, and stripe-mock sees every request on its way there.
	s, _ := start(t)
	books := httputil.NewSingleHostReverseProxy(must(url.Parse(s.URL)))
	var routes sync.Map
	both := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		if status, said := judge(r.Method, r.URL.RequestURI(), r.Header, body); status != http.StatusOK {
			t.Errorf("%s %s %s: %d %s", r.Method, r.URL, body, status, said)
		}
		if r.Header.Get("X-Stripe-Client-Telemetry") != "" {
			t.Error("telemetry was sent")
		}
		routes.Store(r.Method+" "+regexp.MustCompile(`(txn_)?ch_\d+`).ReplaceAllString(r.URL.Path, "ID"), true)
		r.Body = io.NopCloser(bytes.NewReader(body))
		books.ServeHTTP(w, r)
	}))
	defer both.Close()
	c := clientFor(append(s.Env(), "CONSOLE_STRIPE_URL="+both.URL)...)
	must(c.Check(t.Context(), connect.Syncing))
	id := s.Add(stripetest.Charge{Amount: 900, PaymentIntent: "pi_1", Customer: "cus_1"})
	for range 101 {
		s.Add(stripetest.Charge{Amount: 900})
	}
	s.Add(stripetest.Charge{Amount: 900, Uncaptured: 300, ReleasedAsRefund: true})
	s.Dispute(id, 900, "won")
	s.Advance(time.Hour)
	_, position := changes(t, c, "")
	for range 101 {
		s.RefundByStaff(id, 1)
	}
	s.SetEmail("cus_1", "new@example.org")
	changes(t, c, position)
	must(must(c.Plan(t.Context(), refundOf("pi_1", 100, store.USD))).Requests[0].Send(t.Context()))
	for _, route := range []string{
		"GET /v1/charges", "GET /v1/charges/ID", "GET /v1/refunds", "GET /v1/disputes", "GET /v1/events", "GET /v1/customers", "POST /v1/refunds",
		"GET /v1/balance_transactions/ID",
	} {
		if _, seen := routes.Load(route); !seen {
			t.Errorf("%s wasn't checked", route)
		}
	}

	// Its answers are Stripe's own samples, which the client must be able to read.
	page := must(clientFor("STRIPE_API_KEY="+mockKey, "CONSOLE_STRIPE_URL="+mock).Changes(t.Context(), ""))
	if len(page.Orders) == 0 || page.Orders[0].Unreadable != nil || page.Orders[0].Invoice.Total == 0 {
		t.Errorf("Stripe's sample charge was read as %+v", page.Orders)
	}
}
