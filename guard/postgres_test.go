package guard_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
	"countersign/store/pgtest"
)

const suiteServer = "GUARD_TEST_POSTGRES"

// place is somewhere for a new store, of the sort that this run of the suite is on.
func place(t testing.TB) guard.Config {
	dir := t.TempDir()
	if url := os.Getenv(suiteServer); url != "" {
		return guard.Config{Dir: pgtest.Database(t, url), KeyDir: dir}
	}
	return guard.Config{Dir: dir, KeyDir: dir}
}

// Every test in this package is the conformance suite: it runs on a file, and from here on PostgreSQL.
func TestPostgreSQLPassesTheWholeSuite(t *testing.T) {
	if os.Getenv("CONSOLE_TEST_POSTGRES") == "" {
		t.Skip("it is long: set CONSOLE_TEST_POSTGRES")
	}
	server := pgtest.Start(t, "fsync=off", "max_connections=300")
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), "-test.skip=PostgreSQL|Fuzz", "-test.v", "-test.timeout=8m", "-rapid.checks=4")
	cmd.Env = append(os.Environ(), suiteServer+"="+server.URL)
	output, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: TestFiftyProcesses") {
		t.Fatalf("%v\n%s", err, regexp.MustCompile(`(?m)^ *(=== |--- PASS|--- SKIP|.*: it is about ).*\n`).ReplaceAll(output, nil))
	}
}

// sql acts as the database's owner could, with the triggers off.
func (d *desk) sql(statement string) {
	d.t.Helper()
	d.ok(pgtest.Exec(d.config.Dir, "SET search_path = countersign; SET session_replication_role = replica; "+statement))
}

func onServer(t *testing.T, server *pgtest.Server) guard.Config {
	return guard.Config{Dir: pgtest.Database(t, server.URL), KeyDir: t.TempDir()}
}

// books is every row of the books, without the seals, whose salts differ.
func (d *desk) books() string {
	var rows strings.Builder
	s := must(store.Open(d.config.Dir))
	defer s.Close()
	d.ok(s.View(func(tx *store.Tx) error {
		for _, shelf := range slices.Concat(store.BookShelves(), store.ShopShelves()) {
			for key, value := range shelf.Rows(tx, nil) {
				fmt.Fprintf(&rows, "%s %s\n", shelf.Describe(key), value)
			}
		}
		return nil
	}))
	return regexp.MustCompile(`[0-9a-f]{64}|countersign\+[^"]*`).ReplaceAllString(rows.String(), "")
}

func (d *desk) busyDay() *desk {
	must(d.edit(reviewer, d.ask("", refund(ada, "101")).Action, "", "a", "c"))
	d.reject(d.hold(refund(bob, "201", "b")))
	d.approve(d.hold(move(ada, "family", "3")))
	d.admit(credit(bob, "2"), store.Applied)
	d.hold(with(credit("nul", "9"), func(p *guard.Proposal) { p.Reason = "a\x00b'); DROP TABLE trail; --" }))
	d.pass(30 * day)
	d.hold(refund(ada, "big"))
	return d
}

func TestPostgreSQL(t *testing.T) {
	server := pgtest.Start(t, "fsync=off")
	t.Run("the same commands give the same books", func(t *testing.T) {
		inFile, inDatabase := newDesk(t).busyDay().books(), deskIn(t, onServer(t, server)).busyDay().books()
		says(t, inFile, "ledger row", `"expired"`)
		equal(t, "the books", inDatabase, inFile)
	})
	t.Run("a backup of either restores into the other", func(t *testing.T) {
		d := newDesk(t).busyDay()
		for _, config := range []guard.Config{onServer(t, server), place(t)} {
			before := d.books()
			d = d.restoredAt(config)
			d.verifies()
			equal(t, "the books", d.books(), before)
			d.admit(credit(serial, "1"), store.Applied)
		}
	})
	t.Run("the views have the console's sums", func(t *testing.T) { viewsAgree(t, deskIn(t, onServer(t, server))) })
	t.Run("round trips don't grow with the work", func(t *testing.T) { countRoundTrips(t, onServer(t, server)) })
	t.Run("the tables refuse what the gate never writes", func(t *testing.T) {
		d := deskIn(t, onServer(t, server)).busyDay()
		for statement, want := range map[string]string{
			"DELETE FROM trail": "rows can only be added", "UPDATE tree SET value = ''": "rows can only be added",
			"DELETE FROM actions": "foreign key", `INSERT INTO ledger SELECT '\x000131', value FROM ledger LIMIT 1`: "ledger_action_key",
			`UPDATE ledger SET value = convert_to((doc(value) || '{"amount_cents": -1}')::text, 'UTF8')`: "check constraint",
		} {
			refused(t, pgtest.Exec(d.config.Dir, "SET search_path = countersign; "+statement), want)
		}
		d.verifies()
	})
	t.Run("it says what is wrong and never the password", func(t *testing.T) {
		config := onServer(t, server)
		refusedAs(t, errOf(guard.Open(guard.Config{Dir: config.Dir})), guard.ErrNoKey)
		equal(t, "finding no store", errors.Is(errOf(guard.Open(config)), store.ErrNoStore), true)
		deskIn(t, config).sql("UPDATE schema_version SET version = 99")
		refused(t, errOf(guard.Open(config)), "version 99", "upgrade the console")
		for _, url := range []string{strings.Replace(config.Dir, "@", "hunter2@", 1), "postgres://me:hunter2%zz@[/db"} {
			err := errOf(guard.Open(guard.Config{Dir: url, KeyDir: config.KeyDir}))
			refused(t, err, "URL")
			equal(t, "the password being in "+err.Error(), strings.Contains(err.Error(), "hunter2"), false)
		}
	})
	t.Run("a crash loses nothing and the same handle carries on", func(t *testing.T) {
		d := deskIn(t, onServer(t, server))
		a := d.hold(refund(ada, "101"))
		seen := must(d.Wait(t.Context(), store.Revision{}))
		server.Crash()
		must(must(guard.Open(d.config)).Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Approve}))
		must(d.Wait(t.Context(), seen))
		refused(t, errOf(d.decide(lead2, guard.Approve, a)), "already approved")
		d.verifies()
	})
}
