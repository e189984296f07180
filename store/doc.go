// Package store keeps typed records in one file that several processes can share, or in PostgreSQL. It knows no
// rule: package guard decides what is written.
package store
