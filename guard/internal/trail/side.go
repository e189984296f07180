package trail

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"github.com/segmentio/encoding/json"

	"countersign/store"
)

// side is a side record. Without the salt, a short text could be guessed from its seal after it was erased.
type side[T any] struct {
	Salt string `json:"salt"`
	Body T      `json:"body"`
}

// SealOf is the seal of a side record's bytes.
func SealOf(data []byte) store.Seal {
	sum := sha256.Sum256(data)
	return store.Seal(hex.EncodeToString(sum[:]))
}

// Seal stores text about a customer beside the trail.
func Seal[T any](tx *store.Tx, about store.CustomerID, body T) store.Seal {
	data, err := store.JSON(side[T]{Salt: rand.Text(), Body: body})
	tx.Fail(err)
	seal := SealOf(data)
	store.Sides.Of(about).Put(tx, seal, data)
	return seal
}

// Sealed returns a side record's bytes, if they are there and unchanged.
func Sealed(tx *store.Tx, about store.CustomerID, seal store.Seal) ([]byte, bool) {
	data, ok := store.Sides.Of(about).Get(tx, seal)
	if !ok || SealOf(data) != seal {
		return nil, false
	}
	return data, true
}

// Unseal reads a side record. Text that was changed is never returned.
func Unseal[T any](tx *store.Tx, about store.CustomerID, seal store.Seal) (T, bool) {
	var record side[T]
	data, ok := Sealed(tx, about, seal)
	ok = ok && json.Unmarshal(data, &record) == nil
	return record.Body, ok
}

// SealNote stores a plain text, unless it is empty.
func SealNote(tx *store.Tx, about store.CustomerID, text string) store.Seal {
	if text == "" {
		return ""
	}
	return Seal(tx, about, store.Note{Text: text})
}

// Note reads a plain text, or "".
func Note(tx *store.Tx, about store.CustomerID, seal store.Seal) string {
	note, _ := Unseal[store.Note](tx, about, seal)
	return note.Text
}
