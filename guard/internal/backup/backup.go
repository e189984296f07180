// Package backup is the format of a backup: every row of a store, in a stream that belongs to no database.
//
// It is gzip, whose checksum covers it all. Inside are a line of JSON, the Header, and then frames. A frame is a table's
// name, a key and a value, each led by its length as a varint. A frame with no name ends the stream.
package backup

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"countersign/store"
)

const (
	// Version is that of the stream. The rows have the store's format.
	Version = 1
	kind    = "countersign backup"
	// maxPart is above the largest proposal with every character escaped.
	maxPart = 16 << 20
	// loadEvery is how many bytes one transaction loads.
	loadEvery = 8 << 20
)

// Header says what a backup is of.
type Header struct {
	Kind      string    `json:"kind"`
	Version   int       `json:"version"`
	Format    int       `json:"format"`
	At        time.Time `json:"at"`
	Demo      bool      `json:"demo"`
	Records   int64     `json:"records"`
	PublicKey string    `json:"public_key"`
	// Key is the signing key, unless it was left out.
	Key string `json:"key,omitempty"`
}

// Write writes every row that tx sees.
func Write(ctx context.Context, w io.Writer, h Header, tx *store.Tx) error {
	zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
	out := bufio.NewWriterSize(zipped, 1<<16)
	h.Kind, h.Version, h.Format = kind, Version, store.Format
	err := json.NewEncoder(out).Encode(h)
	var frame []byte
	for _, shelf := range store.Shelves() {
		for key, value := range shelf.Rows(tx, nil) {
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			frame = frame[:0]
			for _, part := range [][]byte{[]byte(shelf.Name), key, value} {
				frame = append(binary.AppendUvarint(frame, uint64(len(part))), part...)
			}
			_, err = out.Write(frame)
		}
	}
	return cmp.Or(err, out.WriteByte(0), out.Flush(), zipped.Close())
}

// Reader reads a backup.
type Reader struct {
	Header
	in *bufio.Reader
}

// Open reads the header.
func Open(r io.Reader) (*Reader, error) {
	notOne := errors.New("it is not a backup, or its start is damaged: name a file that `console backup` wrote")
	zipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, notOne
	}
	b := &Reader{in: bufio.NewReaderSize(zipped, 1<<16)}
	if line, err := b.in.ReadSlice('\n'); err != nil || json.Unmarshal(line, &b.Header) != nil || b.Kind != kind {
		return nil, notOne
	}
	if b.Version > Version || b.Format > store.Format {
		return nil, fmt.Errorf("it is from a newer release (backup version %d, store format %d): upgrade the console", b.Version, b.Format)
	}
	return b, nil
}

// Load puts the rows in an empty store.
func (b *Reader) Load(ctx context.Context, s *store.Store) error {
	shelves := map[string]store.Shelf{}
	for _, shelf := range store.Shelves() {
		shelves[shelf.Name] = shelf
	}
	for ended := false; !ended; {
		err := s.Update(func(tx *store.Tx) error {
			for size := 0; size < loadEvery; {
				name, key, value, err := b.frame()
				shelf, known := shelves[name]
				switch ended = err == nil && name == ""; {
				case ended:
					return nil
				case err == nil && (!known || len(key) == 0 || len(key) > 1<<10):
					err = errors.New("it has a row that no store has")
					fallthrough
				case err != nil:
					return fmt.Errorf("it is damaged or cut short (%w): use another backup", err)
				}
				shelf.Append(tx, key, value)
				size += len(key) + len(value) + 16
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Reader) frame() (name string, key, value []byte, err error) {
	var parts [3][]byte
	for i := range parts {
		size, err := binary.ReadUvarint(b.in)
		switch {
		case err != nil:
			return "", nil, nil, err
		case size > maxPart:
			return "", nil, nil, errors.New("a row is too large")
		case i == 0 && size == 0:
			return "", nil, nil, b.end()
		}
		parts[i] = make([]byte, size)
		if _, err := io.ReadFull(b.in, parts[i]); err != nil {
			return "", nil, nil, err
		}
	}
	return string(parts[0]), parts[1], parts[2], nil
}

// end reads on to gzip's checksum.
func (b *Reader) end() error {
	switch _, err := b.in.ReadByte(); {
	case err == nil:
		return errors.New("it goes on after its end")
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}

// Backup says what a backup is of.
type Backup struct {
	At        time.Time `json:"at"`
	Demo      bool      `json:"demo"`
	Records   int64     `json:"records"`
	PublicKey string    `json:"public_key"`
	// HasKey says that the signing key is in it.
	HasKey bool `json:"has_key"`
}

// Backup is the header without the key.
func (h Header) Backup() Backup { return Backup{h.At, h.Demo, h.Records, h.PublicKey, h.Key != ""} }
