package store

// Erasures has, for each customer whose personal text was removed, the latest trail record that says so. Their text
// from before that record may be missing.
var Erasures = book[CustomerID, int64]("erasures")

// Restore says that the trail before it came from a backup.
type Restore struct {
	// Lost is how many later records were known to have been signed, and were given up.
	Lost int64 `json:"lost,omitempty"`
}
