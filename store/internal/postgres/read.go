package postgres

import (
	"iter"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"countersign/store/internal/kv"
)

// A scan fetches few rows at first, since most stop early, and then more each time.
const (
	firstPage = 16
	lastPage  = 4096
)

// span is the keys with from <= key < to.
type span struct {
	from, to string
	backward bool
}

// page is the start of a span.
type page struct {
	rows []kv.Row
	more bool
}

// wanted is what one round trip is to fetch.
type wanted struct {
	keys  map[string][][]byte
	spans map[string]map[span]bool
}

func (w *wanted) key(table string, key []byte) {
	if w.keys == nil {
		w.keys = map[string][][]byte{}
	}
	w.keys[table] = append(w.keys[table], key)
}

func (w *wanted) span(table string, s span) {
	if w.spans == nil {
		w.spans = map[string]map[span]bool{}
	}
	if w.spans[table] == nil {
		w.spans[table] = map[span]bool{}
	}
	w.spans[table][s] = true
}

func (t *tx) fetch(w wanted, limit int) {
	t.send(func(batch *pgx.Batch) {
		for name, keys := range w.keys {
			t.table(name).queueKeys(batch, quoted(name), keys)
		}
		for name, spans := range w.spans {
			for _, backward := range []bool{false, true} {
				if some := slices.DeleteFunc(slices.Collect(maps.Keys(spans)), func(s span) bool { return s.backward != backward }); len(some) > 0 {
					t.table(name).queueSpans(batch, quoted(name), some, limit)
				}
			}
		}
	})
}

func (table *table) queueKeys(batch *pgx.Batch, name string, keys [][]byte) {
	batch.Queue("SELECT key, value FROM "+name+" WHERE key = ANY($1)", keys).Query(func(rows pgx.Rows) error {
		for _, key := range keys {
			table.got[string(key)] = nil
		}
		for rows.Next() {
			raw := rows.RawValues()
			table.got[string(raw[0])] = append([]byte{}, raw[1]...)
		}
		return rows.Err()
	})
}

func (table *table) queueSpans(batch *pgx.Batch, name string, spans []span, limit int) {
	from, to, order := make([][]byte, len(spans)), make([][]byte, len(spans)), "key"
	for i, s := range spans {
		from[i], to[i] = []byte(s.from), []byte(s.to)
	}
	if spans[0].backward {
		order = "key DESC"
	}
	batch.Queue("SELECT i, key, value FROM unnest($1::bytea[], $2::bytea[]) WITH ORDINALITY AS span(low, high, i), "+
		"LATERAL (SELECT key, value FROM "+name+" WHERE key >= low AND key < high ORDER BY "+order+" LIMIT $3) AS found "+
		"ORDER BY i, "+order, from, to, limit).Query(func(rows pgx.Rows) error {
		pages := make([]page, len(spans))
		for rows.Next() {
			var i int
			var r kv.Row
			if err := rows.Scan(&i, &r.Key, &r.Value); err != nil {
				return err
			}
			pages[i-1].rows = append(pages[i-1].rows, r)
		}
		for i, s := range spans {
			table.spans[s] = page{rows: pages[i].rows, more: len(pages[i].rows) == limit}
		}
		return rows.Err()
	})
}

// known returns a row if no round trip is needed for it.
func (table *table) known(key []byte) ([]byte, bool) {
	if i, found := slices.BinarySearchFunc(table.written, key, kv.Row.Compare); found {
		return table.written[i].Value, true
	}
	value, ok := table.got[string(key)]
	return value, ok
}

// Get implements [kv.Tx].
func (t *tx) Get(name string, key []byte) []byte {
	table := t.table(name)
	if value, ok := table.known(key); ok {
		return value
	}
	var w wanted
	w.key(name, key)
	t.fetch(w, 0)
	return table.got[string(key)]
}

// Scan implements [kv.Tx].
func (t *tx) Scan(name string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte] {
	return kv.Merge(t.table(name).written, t.stored(name, span{string(from), string(to), backward}), from, to, backward)
}

// stored yields the rows that the database has in a span. Only the first page is remembered.
func (t *tx) stored(name string, s span) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		table, rest := t.table(name), s
		for limit := firstPage; t.err == nil; limit = min(limit*8, lastPage) {
			if _, ok := table.spans[rest]; !ok {
				var w wanted
				w.span(name, rest)
				t.fetch(w, limit)
			}
			found := table.spans[rest]
			if rest != s {
				delete(table.spans, rest)
			}
			for _, r := range found.rows {
				if !yield(r.Key, r.Value) {
					return
				}
			}
			if !found.more {
				return
			}
			if last := string(found.rows[len(found.rows)-1].Key); s.backward {
				rest.to = last
			} else {
				rest.from = last + "\x00"
			}
		}
	}
}

// Prefetch implements [kv.Remote].
func (t *tx) Prefetch(reads func(kv.Tx)) bool {
	r := &dryRun{tx: t}
	if reads(r); r.keys == nil && r.spans == nil {
		return false
	}
	t.fetch(r.wanted, firstPage)
	return t.err == nil
}

// dryRun answers from what a transaction has fetched, notes the rest, and writes nothing.
type dryRun struct {
	tx *tx
	wanted
}

func (r *dryRun) OnCommit(func())                             {}
func (r *dryRun) Put(string, []byte, []byte, kv.Growth) error { return nil }

func (r *dryRun) Get(name string, key []byte) []byte {
	value, ok := r.tx.table(name).known(key)
	if !ok {
		r.key(name, key)
	}
	return value
}

func (r *dryRun) Scan(name string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte] {
	table, s := r.tx.table(name), span{string(from), string(to), backward}
	found, ok := table.spans[s]
	if !ok {
		r.span(name, s)
	}
	return kv.Merge(table.written, func(yield func(key, value []byte) bool) {
		for _, r := range found.rows {
			if !yield(r.Key, r.Value) {
				return
			}
		}
	}, from, to, backward)
}
