package store

import "bytes"

// Upgrade is the record that takes a store from format 1 to format 2.
type Upgrade struct {
	// WholeUnits are the currencies with two scales that the store held, and so goes on counting in whole units.
	WholeUnits []Currency `json:"whole_units,omitempty"`
	// Disputes are those that were open.
	Disputes []DisputeID `json:"disputes,omitempty"`
}

// MarkFormat says, in the transaction that upgrades a store, that older consoles must no longer open it.
func MarkFormat(tx *Tx) { meta.Put(tx, "format", Format) }

// Row is a stored row's bytes.
type Row struct {
	Shelf      Shelf
	Key, Value []byte
}

// Stage is Put for a shop row. It also returns what was stored, for the import's digest.
func (t Table[K, T]) Stage(tx *Tx, id K, row T) Row {
	key := appendPart(appendPart(t.prefix, string(id)), string(Num(committedBatch(tx)+1)))
	value, err := encode(row)
	tx.Fail(err)
	tx.Fail(tx.rows.Put(t.shelf.Name, bytes.Clone(key), value, t.shelf.growth))
	return Row{t.shelf, key, value}
}
