package tui

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

const (
	lead store.Name = "lee"
	// card passes the Luhn check, and is nobody's.
	card = "4242 4242 4242 4242"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shop makes a store for a parallel test, and verifies it afterwards.
func shop(t *testing.T, demo bool, o app.Options) *app.App {
	t.Parallel()
	o.Data, o.Reviewer = t.TempDir(), lead
	a := must(app.Init(o, demo, false))
	t.Cleanup(func() {
		if verdict := must(a.Gate.Verify(context.Background(), guard.Verification{})); verdict.Fault != "" {
			t.Errorf("the trail is broken: %s", verdict.Fault)
		}
	})
	return a
}

func demoShop(t *testing.T) *app.App { return shop(t, true, app.Options{Model: "builtin"}) }

func script(t *testing.T, lines string) app.Options {
	path := filepath.Join(t.TempDir(), "script.jsonl")
	if err := os.WriteFile(path, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	return app.Options{Model: "script:" + path}
}

// colleague opens the same store as someone else.
func colleague(a *app.App, name store.Name, role store.Role) *app.App {
	must(a.Gate.SetReviewer(lead, store.Reviewer{Name: name, Role: role}))
	o := a.Options
	o.Reviewer = name
	return must(app.Open(o))
}

func action(a *app.App, id store.ActionID) guard.Card { return must(a.Gate.Card(lead, id)) }

func expect(t *testing.T, a *app.App, id store.ActionID, status store.Status, amount store.Cents) {
	t.Helper()
	if got := action(a, id); got.Status != status || got.Amount != amount {
		t.Errorf("%s is %s for %s, want %s for %d cents", id, got.Status, got.Money(), status, amount)
	}
}

func records(a *app.App) int64 {
	for newest, err := range a.Gate.Trail(0) {
		return must(newest, err).N
	}
	return 0
}
