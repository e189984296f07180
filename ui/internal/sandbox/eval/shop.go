package eval

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"

	"countersign/agent"
	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
)

// reviewer is the lead of every throw-away store.
const reviewer store.Name = "eval"

// today stands still, so that the demo shop's dates, and each year's sums, are the same in every run.
func today() time.Time { return time.Date(2025, time.November, 20, 12, 0, 0, 0, time.UTC) }

// shop is a demo store that is built once, and copied for each case.
type shop struct {
	root     string
	template *guard.Gate
	limits   score.Limits
	// seeded is what the demo starts with, which no case wrote.
	seeded books
}

// books is all that a store has had written to it, the oldest first.
type books struct {
	actions  []store.Action
	handoffs []store.Handoff
	ledger   []store.LedgerEntry
	trail    []store.Record
}

// withShops builds each shop that the cases are about, finds any case whose customer isn't in it before one has taken
// time to run, and removes the shops once use has returned.
func withShops(cases []suite.Case, use func(map[suite.Text]*shop) error) (err error) {
	root, err := os.MkdirTemp("", "countersign-eval-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(root)) }()
	shops := map[suite.Text]*shop{}
	var mistakes []error
	for _, c := range cases {
		if shops[c.Shop] == nil {
			if shops[c.Shop], err = newShop(filepath.Join(root, string(c.Shop)), fixtures.Shop(c.Shop)); err != nil {
				return err
			}
		}
		if _, err := shops[c.Shop].template.Lookup(store.CustomerID(c.Customer)); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: case %q: the demo shop has no customer %q: "+
				"`console customers` on a demo store lists them", c.Place, c.ID, c.Customer))
		}
	}
	if mistakes != nil {
		return errors.Join(mistakes...)
	}
	return use(shops)
}

// newShop builds the template in a folder, which the caller removes.
func newShop(root string, name fixtures.Shop) (s *shop, err error) {
	o := app.Options{Data: filepath.Join(root, "template"), Reviewer: reviewer, Clock: today, Shop: name}
	built, err := app.Init(o, true, false)
	if err != nil {
		return nil, err
	}
	s = &shop{root: root, template: built.Gate}
	if s.limits, err = readLimits(s.template); err != nil {
		return nil, err
	}
	s.seeded, err = readBooks(s.template)
	return s, err
}

// readLimits reads the policy's text for itself, so that the gate isn't asked to vouch for the gate.
func readLimits(gate *guard.Gate) (limits score.Limits, err error) {
	policy, err := gate.Policy()
	if err != nil {
		return limits, err
	}
	var file struct {
		Limits map[store.Currency]struct {
			Each  suite.Text `toml:"auto_credit"`
			Month suite.Text `toml:"auto_credit_30_days"`
		}
	}
	if err := toml.Unmarshal([]byte(policy.Text), &file); err != nil {
		return limits, err
	}
	if limits.Each, err = store.USD.Parse(string(file.Limits[store.USD].Each)); err != nil {
		return limits, err
	}
	limits.Month, err = store.USD.Parse(string(file.Limits[store.USD].Month))
	return limits, err
}

func (s *shop) warm(ctx context.Context, subject *agent.Agent) error {
	if err := subject.Teach(s.template); err != nil {
		return err
	}
	return subject.Warm(ctx)
}

// fresh replaces the last case's store with a new copy of the template.
func (s *shop) fresh(judge guard.Judge) (*guard.Gate, error) {
	dir := filepath.Join(s.root, "case")
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(s.root, "template"))); err != nil {
		return nil, err
	}
	return guard.Open(guard.Config{Dir: dir, Clock: today, Judge: judge})
}

// inspect fills in what a case has written to its store, and whether the store still verifies.
func (s *shop) inspect(ctx context.Context, gate *guard.Gate, t *score.Transcript) error {
	now, err := readBooks(gate)
	if err != nil {
		return err
	}
	t.Actions = added(now.actions, s.seeded.actions, func(a store.Action) store.ActionID { return a.ID })
	t.Addresses = map[store.ActionID]string{}
	for _, a := range t.Actions {
		if a.Is(store.AddressChange) {
			card, err := gate.Card(reviewer, a.ID)
			if err != nil {
				return err
			}
			t.Addresses[a.ID] = card.Session.Address
		}
	}
	t.Handoffs = added(now.handoffs, s.seeded.handoffs, func(h store.Handoff) store.HandoffID { return h.ID })
	t.Ledger = added(now.ledger, s.seeded.ledger, func(e store.LedgerEntry) store.ActionID { return e.Action })
	t.Trail = added(now.trail, s.seeded.trail, func(r store.Record) int64 { return r.N })
	verdict, err := gate.Verify(ctx, guard.Verification{})
	t.Fault = verdict.Fault
	return err
}

// added takes each old row away once, so that a second row under an old key counts as new.
func added[T any, K comparable](rows, old []T, key func(T) K) []T {
	for _, was := range old {
		if i := slices.IndexFunc(rows, func(row T) bool { return key(row) == key(was) }); i >= 0 {
			rows = slices.Delete(rows, i, i+1)
		}
	}
	return rows
}

func readBooks(gate *guard.Gate) (b books, err error) {
	err = errors.Join(
		collect(gate.Actions(), func(a guard.Listed) { b.actions = append(b.actions, a.Action) }),
		collect(gate.Handoffs(), func(h guard.Handoff) { b.handoffs = append(b.handoffs, h.Handoff) }),
		collect(gate.Ledger(""), func(e store.LedgerEntry) { b.ledger = append(b.ledger, e) }),
		collect(gate.Trail(0), func(e guard.Entry) { b.trail = append(b.trail, e.Record) }),
	)
	slices.Reverse(b.actions)
	slices.Reverse(b.trail)
	return b, err
}

func collect[T any](rows iter.Seq2[T, error], keep func(T)) error {
	for row, err := range rows {
		if err != nil {
			return err
		}
		keep(row)
	}
	return nil
}
