// Package proof is the format of exports and receipts, and their checker. It needs no store, and only the public key.
package proof

import (
	"encoding/json"
	"fmt"
	"strings"

	"golang.org/x/mod/sumdb/tlog"

	"countersign/store"
)

// Line is one record of an export or a receipt. Record and Side are the exact bytes that were hashed.
type Line struct {
	Record json.RawMessage `json:"record"`
	Side   json.RawMessage `json:"side"`
	// Hash proves nothing, since only the root is signed, but it lets a checker say which record was changed.
	Hash tlog.Hash `json:"hash"`
	// Path is in receipts only. An export has every record, so it needs none.
	Path tlog.RecordProof `json:"path"`
}

// Bytes is the one way to write the line.
func (l Line) Bytes() []byte {
	out := fmt.Appendf(nil, `{"record":%s`, l.Record)
	if l.Side != nil {
		out = fmt.Appendf(out, `,"side":%s`, l.Side)
	}
	out = fmt.Appendf(out, `,"hash":"%s"`, l.Hash)
	if l.Path != nil {
		path, _ := json.Marshal(l.Path) // hashes always encode
		out = fmt.Appendf(out, `,"path":%s`, path)
	}
	return append(out, '}')
}

// End is the last line.
type End struct {
	Checkpoint string `json:"checkpoint"`
	// Receipt is a signed Statement.
	Receipt   string `json:"receipt,omitempty"`
	PublicKey string `json:"public_key"`
}

// Statement is the text that says which records are all of an action's so far, so that none can be left out of a receipt.
// Its second line is no number, so it can't pass for a checkpoint.
func Statement(action store.ActionID, tree tlog.Tree, records []int64) string {
	return fmt.Sprintf("countersign receipt\naction %s\ntrail %d %s\nrecords %s\n", action, tree.N, tree.Hash, strings.Trim(fmt.Sprint(records), "[]"))
}
