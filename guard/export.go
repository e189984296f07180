package guard

import (
	"encoding/json"
	"fmt"
	"io"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// Export writes the trail as JSON Lines: for each record {"record": …, "side": …}, both as the exact bytes that were
// hashed, and last the checkpoint that signs for them.
func (g *Gate) Export(w io.Writer) error {
	signed, size, err := g.head()
	if err != nil {
		return err
	}
	for line, err := range paged(g, store.Trail, func(tx *store.Tx, n store.Number, _ []byte) ([]byte, bool) {
		return exportLine(tx, n.Int()), n.Int() <= size
	}) {
		if err == nil {
			_, err = w.Write(line)
		}
		if err != nil {
			return err
		}
	}
	return json.NewEncoder(w).Encode(map[string]string{"checkpoint": string(signed), "public_key": g.key.Public})
}

func exportLine(tx *store.Tx, n int64) []byte {
	data, fault := trail.Check(tx, n)
	if _, follows := store.Trail.Get(tx, store.Num(n-1)); fault == nil && n > 1 && !follows {
		fault = trail.Faultf(n-1, "record %d is missing", n-1)
	}
	record, _ := trail.Read(tx, n)
	side, ok := trail.Sealed(tx, record.Customer, record.Text)
	switch {
	case fault != nil:
		tx.Fail(broken(fault))
	case ok:
		return fmt.Appendf(nil, "{\"record\":%s,\"side\":%s}\n", data, side)
	case record.Text != "":
		tx.Fail(broken(trail.Faultf(n, "the text that record %d vouches for was changed or removed", n)))
	}
	return fmt.Appendf(nil, "{\"record\":%s}\n", data)
}
