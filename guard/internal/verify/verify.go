// Package verify checks a store against its signed trail. It reads in short transactions, so writers carry on.
package verify

import (
	"bytes"
	"context"
	"fmt"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// chunk is how many rows one transaction reads.
const chunk = 2000

// run is one verification.
type run struct {
	Verification
	Store *store.Store
	Key   *trail.Key

	findings
	replay  *store.Replay
	texts   *texts
	imports []store.Record
}

// findings has the first fault of each part. A broken trail leaves nothing to check the text and the books against.
type findings struct {
	// Records is how many were found sound.
	Records                         int64
	Trail, Kept, Given, Text, Books *trail.Fault
	// HadKept says that there was a copy of the newest checkpoint beside the key.
	HadKept bool
}

// examine reports what it finds. Its error is a failure to look.
func examine(ctx context.Context, s *store.Store, key *trail.Key, v Verification) (findings, error) {
	r := &run{Verification: v, Store: s, Key: key}
	// The copy is written after each commit, so one that is read first is never ahead of an honest store.
	kept, err := r.Key.Kept()
	if err != nil {
		return findings{}, err
	}
	steps := []func(context.Context) error{func(ctx context.Context) error { return r.checkpoints(ctx, kept) }}
	if r.Quick {
		r.Records = max(r.After, 0)
	} else {
		r.replay = store.NewReplay()
		defer r.replay.Close()
		steps = []func(context.Context) error{r.readTexts, steps[0], r.shop, r.books, r.textsOwed}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil || r.Trail != nil {
			return r.findings, err
		}
		if !r.Quick && r.replay.Err() != nil {
			return r.findings, fmt.Errorf("can't replay the trail, so check that the temporary folder has room: %w", r.replay.Err())
		}
	}
	return r.findings, nil
}

func (r *run) progress(stage string, done, total int64) {
	if r.Progress != nil {
		r.Progress(stage, done, total)
	}
}

// inChunks repeats step, each time in a transaction of its own, until it says that it has finished.
func inChunks(ctx context.Context, s *store.Store, step func(*store.Tx) (finished bool)) error {
	for finished := false; !finished; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.View(func(tx *store.Tx) error { finished = step(tx); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// rowsOf is a step that visits the next chunk of a table's rows, until visit returns false.
func rowsOf(shelf store.Shelf, visit func(tx *store.Tx, key, value []byte) bool) func(*store.Tx) bool {
	var last []byte
	return func(tx *store.Tx) bool {
		read := 0
		for key, value := range shelf.Rows(tx, last) {
			if !visit(tx, key, value) {
				break
			}
			if read++; read == chunk {
				last = bytes.Clone(key)
				return false
			}
		}
		return true
	}
}

func (r *run) checkpoints(ctx context.Context, kept []byte) error {
	r.HadKept = kept != nil
	return r.atHead(ctx, func(tx *store.Tx) bool {
		r.Kept = r.Key.Extends(tx, r.Records, kept, trail.KeptName)
		r.Given = r.Key.Extends(tx, r.Records, r.Against, "the checkpoint that you gave")
		return true
	})
}
