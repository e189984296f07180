// Package postgres keeps ordered tables of bytes in PostgreSQL, for a store that several hosts share.
//
// Every writer locks the one row of the table head first, so there is one writer at a time, as in a file.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"countersign/store/internal/kv"
)

const (
	// patience is the longest that one round trip may take, waiting for the head row included.
	patience    = 40 * time.Second
	connectTime = 5 * time.Second
	connections = 10
)

// settings go with every connection, unless the URL has its own.
var settings = map[string]string{
	"application_name": "countersign", "search_path": "countersign",
	// A writer that stalls, or whose host dies, must not keep the head row.
	"lock_timeout": "30s", "idle_in_transaction_session_timeout": "20s",
	// Every read is by key. A plan made while a table was nearly empty would go on scanning it as it grew.
	"enable_seqscan": "off", "enable_bitmapscan": "off", "jit": "off", "plan_cache_mode": "force_generic_plan",
}

// DB is a pool of connections to one database.
type DB struct {
	pool *pgxpool.Pool
	// tables are those that a store has.
	tables []string
	life   context.Context
	end    context.CancelFunc

	bell      kv.Bell
	listening sync.Once
	jobs      jobs
}

// New prepares to use the database at a URL. It doesn't connect yet.
func New(url string, tables []string) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // its text may quote the password
		return nil, errors.New("the database's URL can't be read: write it like postgres://user@host/name, " +
			"with %-escapes for signs in a password")
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTime)
	// Rows are read as the server's own bytes, which these two modes would turn into text.
	if mode := conn.DefaultQueryExecMode; mode == pgx.QueryExecModeExec || mode == pgx.QueryExecModeSimpleProtocol {
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	for name, value := range settings {
		conn.RuntimeParams[name] = cmp.Or(conn.RuntimeParams[name], value)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = connections
	}
	db := &DB{tables: tables}
	db.life, db.end = context.WithCancel(context.Background())
	db.pool, err = pgxpool.NewWithConfig(db.life, config)
	return db, err
}

// Close ends every connection.
func (db *DB) Close() {
	db.end()
	db.pool.Close()
}

// MayBeInClear says whether a URL names another host, and leaves it to chance whether the connection is encrypted.
func MayBeInClear(url string) bool {
	config, err := pgconn.ParseConfig(url)
	if err != nil || strings.Contains(url, "sslmode=") || os.Getenv("PGSSLMODE") != "" {
		return false
	}
	ways := append([]*pgconn.FallbackConfig{{Host: config.Host, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
	return slices.ContainsFunc(ways, func(way *pgconn.FallbackConfig) bool {
		local := way.Host == "localhost" || strings.HasPrefix(way.Host, "/") || net.ParseIP(way.Host).IsLoopback()
		return way.TLSConfig == nil && !local
	})
}

// ask runs one statement outside any transaction, and reads its row.
func (db *DB) ask(sql string, args []any, into ...any) error {
	ctx, cancel := context.WithTimeout(db.life, patience)
	defer cancel()
	err := db.pool.QueryRow(ctx, sql, args...).Scan(into...)
	if db.stale(err) {
		err = db.pool.QueryRow(ctx, sql, args...).Scan(into...)
	}
	return failed(err)
}

// stale says whether an error may be that of a connection from before a restart, and if so drops them all.
func (db *DB) stale(err error) bool {
	_, refused := refusal(err)
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	if err == nil || unreachable || refused || pgconn.Timeout(err) || errors.Is(err, pgx.ErrNoRows) {
		return false
	}
	db.pool.Reset()
	return true
}

// Transact runs fn in a transaction, and commits it if it writes and fn succeeds.
func (db *DB) Transact(write bool, fn func(kv.Tx) error) error {
	t := db.newTx(reading)
	defer t.end()
	if write {
		if halted, err := t.lockHead(); err != nil {
			return err
		} else if halted != "" {
			return kv.Halted(halted)
		}
	}
	// A failed read finds nothing, so the failure comes before whatever fn made of that.
	if err := fn(t); t.err != nil || err != nil || !write {
		return cmp.Or(t.err, err)
	}
	return t.commit()
}

// Snapshot runs a long read, which keeps no writer waiting.
func (db *DB) Snapshot(fn func(kv.Tx) error) error {
	t := db.newTx(append(slices.Clone(reading), unhurried))
	defer t.end()
	err := fn(t)
	return cmp.Or(t.err, err)
}

// Revision is the state of the database now.
func (db *DB) Revision() (now kv.Revision, err error) {
	now[1] = 1 // the zero value must differ from all of them
	err = db.ask("SELECT revision FROM head", nil, &now[0])
	return now, err
}

// Halted is why the database takes no writes, or "".
func (db *DB) Halted() (why string, err error) {
	err = db.ask("SELECT halted FROM head", nil, &why)
	return why, err
}

// Halt stops writes by every host, or with no reason allows them again.
func (db *DB) Halt(why string) error {
	return db.ask("UPDATE head SET halted = $1 RETURNING halted", []any{strings.ToValidUTF8(strings.ReplaceAll(why, "\x00", ""), "")}, &why)
}

// identifier is a table's name in the database. There, invoices is a view of each one's current version.
func identifier(table string) pgx.Identifier {
	if table == "invoices" {
		table = "invoice_versions"
	}
	return pgx.Identifier{table}
}

func quoted(table string) string { return identifier(table).Sanitize() }
