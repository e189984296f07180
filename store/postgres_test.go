package store_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"countersign/store"
	"countersign/store/pgtest"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error that says %q", err, text)
	}
}

func open(t *testing.T, url string) *store.Store {
	t.Helper()
	s, err := store.Open(url)
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

func TestPostgreSQL(t *testing.T) {
	server := pgtest.Start(t, "fsync=off")
	must(t, pgtest.Exec(server.URL, "CREATE ROLE clerk LOGIN PASSWORD 'pw'"))
	made := func(t *testing.T) (url, clerks string) {
		url = pgtest.Database(t, server.URL)
		must(t, store.Create(url, empty))
		must(t, pgtest.Exec(url, "GRANT USAGE ON SCHEMA countersign TO clerk; GRANT ALL ON ALL TABLES IN SCHEMA countersign TO clerk"))
		_, server, _ := strings.Cut(url, "@")
		return url, "postgres://clerk:pw@" + server
	}
	url, clerks := made(t)

	t.Run("it behaves as the model does", func(t *testing.T) { store.CheckAgainstModel(t, open(t, url)) })

	t.Run("every way of sending statements reads the same rows", func(t *testing.T) {
		for _, mode := range []string{"exec", "simple_protocol", "describe_exec"} {
			update(t, open(t, url+"?default_query_exec_mode="+mode), func(tx *store.Tx) {
				n, _ := store.ChatCounter.Get(tx, "modes")
				store.ChatCounter.Put(tx, "modes", n+1)
			})
		}
		update(t, open(t, url), func(tx *store.Tx) {
			if n, _ := store.ChatCounter.Get(tx, "modes"); n != 3 {
				t.Errorf("the count is %d", n)
			}
		})
	})

	t.Run("a missing table is made by its owner, for every role", func(t *testing.T) {
		must(t, pgtest.Exec(url, "DROP TABLE countersign.chat_counter"))
		_, err := store.Open(clerks)
		wantError(t, err, "once as their owner")
		open(t, url)
		update(t, open(t, clerks), func(tx *store.Tx) { store.ChatCounter.Put(tx, "a", 1) })
	})

	t.Run("scrubbing fails unless the bytes are gone", func(t *testing.T) {
		s, ctx := open(t, url), context.Background()
		// The file is read as the server has it, after a checkpoint.
		const search = `CHECKPOINT; DO $$ BEGIN IF position('Larch Row' IN pg_read_binary_file(pg_relation_filepath('countersign.sides'))) > 0
			THEN RAISE 'still there'; END IF; END $$`
		update(t, s, func(tx *store.Tx) { store.Sides.Of("1").Put(tx, "seal", []byte("4 Larch Row")) })
		reader, err := pgx.Connect(ctx, url)
		must(t, err)
		_, err = reader.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
		must(t, err)
		update(t, s, func(tx *store.Tx) { store.Sides.Of("1").Clear(tx) })
		wantError(t, s.Scrub(), "an older transaction")
		must(t, reader.Close(ctx))
		wantError(t, open(t, clerks).Scrub(), "connect as tester")
		wantError(t, pgtest.Exec(url, search), "still there")
		must(t, s.Scrub())
		must(t, pgtest.Exec(url, search))
	})

	t.Run("a database that can't hold all text is refused at the start", func(t *testing.T) {
		must(t, pgtest.Exec(server.URL, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0"))
		wantError(t, store.Create(strings.TrimSuffix(server.URL, "postgres")+"latin", empty), "encoding is LATIN1")
	})

	t.Run("a refused commit says that nothing was recorded", func(t *testing.T) {
		err := open(t, url).Update(func(tx *store.Tx) error { store.Outbox.Put(tx, "H-1", "H-1"); return nil })
		if wantError(t, err, "nothing was recorded"); errors.Is(err, store.ErrUncertain) || errors.Is(err, store.ErrUnavailable) {
			t.Errorf("%v is of the wrong kind", err)
		}
	})
}

func TestAnotherHostWithNoWordOnEncryptionIsWarnedOf(t *testing.T) {
	t.Setenv("PGSSLMODE", "")
	for place, want := range map[string]int{
		"postgres://db.example.com/shop": 1, "postgres://127.0.0.1,db.example.com/shop": 1,
		"postgres://db.example.com/shop?sslmode=verify-full": 0, "postgres://db.example.com/shop?sslmode=disable": 0,
		"postgres://localhost/shop": 0, "postgres://[::1]/shop": 0, "postgres:///shop?host=/run/postgresql": 0, "a/folder": 0,
	} {
		if got := store.Warnings(place); len(got) != want {
			t.Errorf("%s: %v", place, got)
		}
	}
}
