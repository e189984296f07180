package store

import (
	"encoding/json"
	"strconv"

	"countersign/store/internal/kv"
)

// Tx is a transaction. Its first failure sticks: a read that fails finds nothing, and View or Update then returns that
// failure and commits nothing, so callers need not check each step.
type Tx struct {
	rows kv.Tx
	err  error
	// recent is set only in a replay.
	recent *recent
	// under is set only in an overlay.
	under *Tx
}

// Fail makes the transaction fail with err, if err is not nil.
func (tx *Tx) Fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
	if tx.under != nil {
		tx.under.Fail(err)
	}
}

// Err is the transaction's first failure.
func (tx *Tx) Err() error { return tx.err }

// OnCommit runs fn after the commit.
func (tx *Tx) OnCommit(fn func()) { tx.rows.OnCommit(fn) }

// encode gives no bytes for no row.
func encode(row any) ([]byte, error) {
	switch row := row.(type) {
	case nil:
		return nil, nil
	case []byte:
		return row, nil
	case int64:
		return strconv.AppendInt(nil, row, 10), nil
	}
	return json.Marshal(row)
}

// Scratch returns a transaction on empty tables in memory.
func Scratch() *Tx { return &Tx{rows: kv.Layer{}.Over(nil)} }
