package simulation_test

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
	"countersign/store/pgtest"
	"countersign/ui/internal/simulation"
)

// folder is in memory where that can be had, since a history commits a hundred times.
func folder(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "simulation-")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

type place func(*testing.T) guard.Config

func inFile(t *testing.T) guard.Config { return guard.Config{Dir: folder(t)} }

// setting is a number from the environment.
func setting(t *testing.T, name string, usual int) uint64 {
	text, set := os.LookupEnv(name)
	if !set {
		text = strconv.Itoa(usual)
	}
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

// sized is how many histories to run: a few, or many if CONSOLE_TEST_LONG is set, as it is in CI.
func sized(few, many int) int {
	if os.Getenv("CONSOLE_TEST_LONG") != "" {
		return many
	}
	return few
}

// play runs CONSOLE_TEST_HISTORIES histories from the seed CONSOLE_TEST_SEED, and shows the first few that fail, shrunk.
func play(t *testing.T, firstSeed, count int, where place) (total simulation.Result) {
	total.Done = map[simulation.Kind]int{}
	broken, failed := map[simulation.Property]int{}, 0
	first, histories := setting(t, "CONSOLE_TEST_SEED", firstSeed), setting(t, "CONSOLE_TEST_HISTORIES", count)
	for seed := first; seed < first+histories; seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			run := func(h simulation.History) simulation.Result {
				return simulation.Run(t.Context(), h, where(t), simulation.Files{})
			}
			got := run(simulation.Generate(seed))
			total.Payments, total.CalmCards = total.Payments+got.Payments, total.CalmCards+got.CalmCards
			for kind, n := range got.Done {
				total.Done[kind] += n
			}
			failed += min(len(got.Broken), 1)
			for _, property := range slices.Sorted(maps.Keys(got.Broken)) {
				if broken[property]++; broken[property] > 3 {
					t.Errorf("seed %d, %s: %s", seed, property, got.Broken[property])
					continue
				}
				fails := func(h simulation.History) bool { return run(h).Broken[property] != "" }
				t.Errorf("%s\n%s", property, run(simulation.Shrink(simulation.Generate(seed), fails)))
			}
		})
	}
	t.Logf("%d of %d histories failed %v, with %d payments and %d cards in step", failed, histories, broken, total.Payments, total.CalmCards)
	return total
}

func TestMoneyStaysRightInAFile(t *testing.T) {
	histories := sized(60, 300)
	total := play(t, 0, histories, inFile)
	played := setting(t, "CONSOLE_TEST_HISTORIES", histories)
	// A gate that paid nothing would break no property.
	if played >= uint64(histories) && (total.Payments < histories || total.CalmCards < histories/2) {
		t.Errorf("only %d payments and %d cards were checked", total.Payments, total.CalmCards)
	}
	if played < 200 { // the rarest steps take that many to come up
		return
	}
	for seed := range uint64(histories) {
		for _, step := range simulation.Generate(seed).Steps {
			if total.Done[step.Kind] == 0 {
				t.Fatalf("the step %q never did anything", step.Kind)
			}
		}
	}
}

func TestMoneyStaysRightOnPostgreSQL(t *testing.T) {
	server := pgtest.Start(t, "fsync=off")
	play(t, 1_000_000, sized(4, 40), func(t *testing.T) guard.Config {
		return guard.Config{Dir: pgtest.Database(t, server.URL), KeyDir: folder(t)}
	})
}

// faulty is a channel with one fault, which an oracle must find.
type faulty struct {
	simulation.Files
	deliver func(*simulation.File) (lost bool)
	twice   bool
}

func (f faulty) Deliver(ctx context.Context, gate *guard.Gate, file simulation.File) error {
	if f.deliver != nil && f.deliver(&file) {
		return nil
	}
	return f.Files.Deliver(ctx, gate, file)
}

func (f faulty) Pay(ctx context.Context, gate *guard.Gate, step simulation.Kind, biller simulation.Biller) error {
	for owed := range gate.Outbox() {
		if f.twice {
			biller.Refund(owed.Action, "another key", "re_again", store.Cents(1))
		}
	}
	return f.Files.Pay(ctx, gate, step, biller)
}

func TestEachOracleFindsItsFault(t *testing.T) {
	losesLists := faulty{deliver: func(f *simulation.File) bool { return f.Name == "refunds.csv" }}
	for property, channel := range map[simulation.Property]faulty{
		simulation.Overpaid: losesLists, simulation.OutOfStep: losesLists, simulation.PaidTwice: {twice: true},
		simulation.NeedlessWarning: {deliver: func(f *simulation.File) bool {
			f.Text = strings.Replace(f.Text, "amount_paid", "amount_held", 1)
			return false
		}},
	} {
		h := simulation.History{Exports: simulation.Lists}
		for _, kind := range []simulation.Kind{
			simulation.Place, simulation.StaffRefund, simulation.ExportOrders, simulation.Import, simulation.ExportLists, simulation.Import,
			simulation.AskRest, simulation.Review, simulation.Pay,
		} {
			// Staff refund a little, and not all of it.
			n := map[simulation.Kind]int{simulation.StaffRefund: 1000}[kind]
			h.Steps = append(h.Steps, simulation.Step{Kind: kind, N: n})
		}
		if got := simulation.Run(t.Context(), h, inFile(t), channel); got.Broken[property] == "" {
			t.Errorf("it wasn't found that %s:\n%s", property, got)
		}
		if got := simulation.Run(t.Context(), h, inFile(t), simulation.Files{}); len(got.Broken) > 0 {
			t.Errorf("without the fault:\n%s", got)
		}
	}
}
