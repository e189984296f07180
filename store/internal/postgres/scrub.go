package postgres

import (
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// olderWait is how long Scrub waits for the transactions that can still see what was deleted.
const olderWait = 3 * time.Second

var errStillSeen = errors.New("an older transaction or a replica can still see it, so PostgreSQL keeps it: " +
	"end the transaction that pg_stat_activity shows with the oldest backend_xmin")

// Scrub rewrites tables, since what was deleted stays in their pages. VACUUM reports success even where it has passed over
// a table or kept deleted rows, so each result is checked.
func (db *DB) Scrub(tables []string) error {
	conn, err := db.connect(db.life)
	if err != nil {
		return err
	}
	defer conn.Close(db.life)
	// Whatever was deleted, an earlier transaction than this one deleted it.
	var now string
	if err := conn.QueryRow(db.life, "SELECT xid(pg_current_xact_id())::text, set_config('lock_timeout', '5s', false)").Scan(&now, nil); err != nil {
		return failed(err)
	}
	if err := db.awaitOlder(conn, now); err != nil {
		return err
	}
	for _, table := range tables {
		if err := db.rewrite(conn, quoted(table), now); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) awaitOlder(conn *pgx.Conn, than string) error {
	for start, again := time.Now(), time.Tick(20*time.Millisecond); time.Since(start) < olderWait; <-again {
		var older bool
		if err := conn.QueryRow(db.life, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
			AND backend_type IS DISTINCT FROM 'autovacuum worker'
			AND greatest(age(backend_xmin), age(backend_xid)) > age($1::text::xid))`, than).Scan(&older); err != nil || !older {
			return failed(err)
		}
	}
	return errStillSeen
}

func (db *DB) rewrite(conn *pgx.Conn, table, now string) error {
	// A rewrite gives the table a new file, and sets relfrozenxid to the oldest transaction whose deletions it had to keep.
	const state = "SELECT relfilenode, age(relfrozenxid) > age($2::text::xid), relowner::regrole::text FROM pg_class WHERE oid = $1::text::regclass"
	var before, after uint32
	var kept bool
	var owner string
	err := conn.QueryRow(db.life, state, table, now).Scan(&before, &kept, &owner)
	if err == nil {
		_, err = conn.Exec(db.life, "VACUUM (FULL, FREEZE) "+table)
	}
	if err == nil {
		err = conn.QueryRow(db.life, state, table, now).Scan(&after, &kept, &owner)
	}
	switch {
	case err != nil:
		return failed(err)
	case after == before:
		return fmt.Errorf("only the tables' owner may rewrite them: connect as %s", owner)
	case kept:
		return errStillSeen
	}
	return nil
}
