package connect_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"countersign/ui/internal/cli"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/shopifytest"
	"countersign/ui/internal/connect/stripetest"
)

// shell runs commands on one store, and keeps all that they print.
type shell struct {
	*testing.T
	home    string
	printed strings.Builder
}

func newShell(t *testing.T, env []string) *shell {
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return &shell{T: t, home: t.TempDir()}
}

// run expects an exit status, and some words among what is printed. It returns the standard output.
func (s *shell) run(status int, want, stdin, command string) string {
	s.Helper()
	var stdout, stderr bytes.Buffer
	args := append(strings.Fields(command), "--data", filepath.Join(s.home, "store"), "--model", "builtin", "--as", lead)
	got := cli.Run(s.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	all := stdout.String() + stderr.String()
	if s.printed.WriteString(all); got != status || !strings.Contains(all, want) {
		s.Fatalf("%s: exit status %d, want %d and %q in:\n%s", command, got, status, want, all)
	}
	return stdout.String()
}

func (s *shell) expectNowhere(secrets ...string) {
	s.run(0, "", "", "backup "+filepath.Join(s.home, "backup"))
	kept := s.printed.String()
	_ = filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			kept += string(must(os.ReadFile(path)))
		}
		return nil
	})
	for _, secret := range secrets {
		if strings.Contains(kept, secret) {
			s.Errorf("%s was printed or stored", secret)
		}
	}
}

func TestFromAnEmptyFolderToARefund(t *testing.T) {
	stripe, shopify := stripetest.New(), shopifytest.New()
	defer stripe.Close()
	defer shopify.Close()
	for _, service := range []struct {
		name, keyVariable, key, order string
		sell                          func()
		refunded                      func(string) int64
	}{
		{"stripe", "STRIPE_API_KEY", stripetest.Key, "ch_1", func() {
			stripe.Add(stripetest.Charge{ID: "ch_1", Amount: 4000, Email: "ada@example.org"})
		}, stripe.Refunded},
		{"shopify", "SHOPIFY_ACCESS_TOKEN", shopifytest.Token, "#1001", func() {
			shopify.Add(shopifytest.Order{Email: "ada@example.org", Lines: []shopifytest.Line{{Title: "Mug", Quantity: 4, Price: 1000}}})
		}, shopify.Refunded},
	} {
		s := newShell(t, append(stripe.Env(), shopify.Env()...))
		sync, pay := "sync "+service.name, "payouts --via "+service.name
		s.run(2, "stripe and shopify", "", "sync paypal")
		s.run(1, "no orders yet", "", sync)
		service.sell()
		s.run(0, "settles externally", "", sync)
		s.run(0, "Nothing has changed", "", sync)
		s.run(0, "H-1", `{"kind":"refund","customer":"ada@example.org","invoice":"`+service.order+`","reason":"It is chipped."}`, "admit")
		s.run(0, "", "", "approve H-1 --amount 12.50")

		trail := s.run(0, "", "", "audit log --json")
		var preview struct{ Requests []connect.Request }
		_ = json.Unmarshal([]byte(s.run(0, "", "", pay+" --dry-run --json")), &preview)
		if len(preview.Requests) != 1 || service.refunded(service.order) != 0 || s.run(0, "", "", "audit log --json") != trail {
			t.Fatalf("the dry run gave %+v, or changed something", preview)
		}
		s.run(0, preview.Requests[0].Body, "", pay+" --dry-run")

		t.Setenv(service.keyVariable, "sk_test_mistyped")
		s.run(1, "doesn't accept "+service.keyVariable, "", pay)
		t.Setenv(service.keyVariable, service.key)
		s.run(0, "H-1 settled", "", pay)
		s.run(0, "Nothing is owed", "", pay)
		s.run(0, `"refunds":1`, "", sync+" --json")
		s.run(0, `"left_cents":2750`, "", "invoices --customer ada@example.org --json")
		s.run(0, "", "", "audit verify")
		if got := service.refunded(service.order); got != 1250 {
			t.Errorf("%s refunded %d", service.name, got)
		}
		s.expectNowhere(service.key, "mistyped")
	}
}
