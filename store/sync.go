package store

// SyncCursor is how far a billing system has been read. Losing one costs only a longer sync, so it is outside the books.
type SyncCursor struct {
	// Account tells one account from another, so that a test account's cursor isn't used on a live one.
	Account string `json:"account"`
	// Position means something only to the connector that wrote it.
	Position string `json:"position"`
	// Unfinished says that the sync was cut short there.
	Unfinished bool `json:"unfinished,omitempty"`
}

// SyncCursors has one for each billing system, by its name.
var SyncCursors = newTable[string, SyncCursor]("sync_cursors")
