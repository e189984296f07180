package postgres

import (
	"context"
	"maps"
	"slices"

	"countersign/store/internal/kv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// How transactions begin. Both meet the table head first, so that a restore can wait for them and keep new ones out.
var (
	reading = []string{"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", "LOCK TABLE head IN ACCESS SHARE MODE"}
	writing = []string{"BEGIN ISOLATION LEVEL READ COMMITTED"}
)

const unhurried = "SET LOCAL idle_in_transaction_session_timeout = 0"

// tx is a [kv.Tx]. Round trips are what a transaction costs, so it remembers what it has read, and sends its writes
// with the commit. Its first failure sticks.
type tx struct {
	db *DB
	// begin goes out with the first statement.
	begin    []string
	writes   bool
	conn     *pgxpool.Conn
	tables   map[string]*table
	onCommit []func()
	err      error
}

// table is what a transaction knows of one.
type table struct {
	got   map[string][]byte
	spans map[span]page
	// written is in key order. A nil value is a removal.
	written    []kv.Row
	appendOnly bool
}

func (db *DB) newTx(begin []string) *tx {
	return &tx{db: db, begin: begin, tables: map[string]*table{}}
}

func (t *tx) table(name string) *table {
	if t.tables[name] == nil {
		t.tables[name] = &table{got: map[string][]byte{}, spans: map[span]page{}}
	}
	return t.tables[name]
}

// send makes one round trip of what queue adds to it. The first can be tried again, since nothing has happened yet.
func (t *tx) send(queue func(*pgx.Batch)) {
	if t.err != nil {
		return
	}
	first := t.conn == nil
	err := t.trip(queue)
	if first && t.db.stale(err) {
		t.end()
		err = t.trip(queue)
	}
	if t.err = failed(err); t.writes {
		t.err = unrecorded(err)
	}
}

func (t *tx) trip(queue func(*pgx.Batch)) (err error) {
	ctx, cancel := context.WithTimeout(t.db.life, patience)
	defer cancel()
	var batch pgx.Batch
	if t.conn == nil {
		if t.conn, err = t.db.pool.Acquire(ctx); err != nil {
			return err
		}
		for _, statement := range t.begin {
			batch.Queue(statement)
		}
	}
	queue(&batch)
	return t.conn.SendBatch(ctx, &batch).Close()
}

func (t *tx) end() {
	if t.conn == nil {
		return
	}
	if t.conn.Conn().PgConn().TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(t.db.life, connectTime)
		defer cancel()
		_, _ = t.conn.Exec(ctx, "ROLLBACK") // the pool drops a connection that is still in a transaction
	}
	t.conn.Release()
	t.conn = nil
}

// lockHead makes this the only writer. What it reads from then on, no one can change.
func (t *tx) lockHead() (halted string, err error) {
	if err := t.db.jobs.held(t.db.life); err != nil {
		return "", err
	}
	t.begin, t.writes = writing, true
	t.send(func(batch *pgx.Batch) {
		batch.Queue("SELECT halted FROM head FOR UPDATE").QueryRow(func(row pgx.Row) error { return row.Scan(&halted) })
	})
	return halted, t.err
}

// OnCommit implements [kv.Tx].
func (t *tx) OnCommit(fn func()) { t.onCommit = append(t.onCommit, fn) }

// Put implements [kv.Tx].
func (t *tx) Put(name string, key, value []byte, growth kv.Growth) error {
	table := t.table(name)
	table.appendOnly = growth == kv.AppendOnly
	if i, found := slices.BinarySearchFunc(table.written, key, kv.Row.Compare); found {
		table.written[i].Value = value
	} else {
		table.written = slices.Insert(table.written, i, kv.Row{Key: key, Value: value})
	}
	return t.err
}

func (t *tx) commit() error {
	if !slices.ContainsFunc(slices.Collect(maps.Values(t.tables)), func(table *table) bool { return table.written != nil }) {
		return nil
	}
	err := t.trip(func(batch *pgx.Batch) {
		for name, table := range t.tables {
			table.queueWrites(batch, quoted(name))
		}
		queueCommit(batch)
	})
	if _, refused := refusal(err); refused {
		return unrecorded(err)
	} else if err != nil {
		return kv.Uncertain(failed(err))
	}
	for _, fn := range t.onCommit {
		fn()
	}
	t.db.bell.Ring()
	return nil
}

func queueCommit(batch *pgx.Batch) {
	batch.Queue("UPDATE head SET revision = revision + 1")
	batch.Queue("NOTIFY " + channel)
	batch.Queue("COMMIT")
}

func (table *table) queueWrites(batch *pgx.Batch, name string) {
	var removed, keys, values [][]byte
	for _, row := range table.written {
		if row.Value == nil {
			removed = append(removed, row.Key)
		} else {
			keys, values = append(keys, row.Key), append(values, row.Value)
		}
	}
	if removed != nil {
		batch.Queue("DELETE FROM "+name+" WHERE key = ANY($1)", removed)
	}
	insert := "INSERT INTO " + name + " (key, value) SELECT * FROM unnest($1::bytea[], $2::bytea[])"
	if !table.appendOnly {
		insert += " ON CONFLICT (key) DO UPDATE SET value = excluded.value"
	}
	if keys != nil {
		batch.Queue(insert, keys, values)
	}
}
