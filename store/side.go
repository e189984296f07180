package store

// Seal is the salted SHA-256 of a side record, in hex. The trail holds seals, so that personal text can be erased
// while the trail still verifies.
type Seal string
