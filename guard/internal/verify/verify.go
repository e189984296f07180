// Package verify checks a store against its signed trail. It reads in short transactions, so writers carry on.
package verify

import (
	"context"
	"encoding/json"
	"errors"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// chunk is how many rows one transaction reads.
const chunk = 1000

// Run is one verification.
type Run struct {
	Store *store.Store
	Key   *trail.Key
	// Quick checks only the signature and the records' bytes, from record After+1.
	Quick bool
	After int64
	// Against is a checkpoint from elsewhere that the trail must extend.
	Against  []byte
	Progress func(done, total int64)

	done    int64
	replay  *store.Tx
	imports []store.Record
}

// Verify returns how many records it found sound, and the first fault. Its error is a failure to look.
func (r *Run) Verify(ctx context.Context) (int64, *trail.Fault, error) {
	r.replay = store.Scratch()
	steps := []func(context.Context) error{r.records, r.books, r.shop}
	if r.Quick {
		r.done, steps = r.After, steps[:1]
	}
	for _, step := range steps {
		err := step(ctx)
		if fault, ok := errors.AsType[*trail.Fault](err); ok {
			return r.done, fault, nil
		} else if err != nil {
			return r.done, nil, err
		}
	}
	return r.done, nil, nil
}

// inChunks repeats step, each time in a transaction of its own, until it says that it has finished.
func inChunks(ctx context.Context, s *store.Store, step func(*store.Tx) (finished bool, err error)) error {
	for finished := false; !finished; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.View(func(tx *store.Tx) (err error) { finished, err = step(tx); return err }); err != nil {
			return err
		}
	}
	return nil
}

// atHead is inChunks with the replay brought up to each transaction's own head first, so that the two can be compared
// while others write.
func (r *Run) atHead(ctx context.Context, step func(*store.Tx) (finished bool, err error)) error {
	return inChunks(ctx, r.Store, func(tx *store.Tx) (bool, error) {
		size, fault := r.Key.Size(tx)
		for end := min(size, r.done+chunk); fault == nil && r.done < end; {
			fault = r.record(tx, r.done+1)
		}
		if fault != nil {
			return false, fault
		}
		if r.Progress != nil {
			r.Progress(r.done, size)
		}
		if r.done < size {
			return false, nil
		}
		if _, fault := r.Key.Head(tx); fault != nil {
			return false, fault
		}
		return step(tx)
	})
}

func (r *Run) records(ctx context.Context) error {
	return r.atHead(ctx, func(tx *store.Tx) (bool, error) {
		kept, err := r.Key.Kept()
		if err != nil {
			return false, err
		}
		r.done, _ = r.Key.Size(tx) // smaller than After if the store was rebuilt
		if fault := r.Key.Extends(tx, r.done, kept, trail.KeptName); fault != nil {
			return false, fault
		}
		if fault := r.Key.Extends(tx, r.done, r.Against, "the checkpoint that you gave"); fault != nil {
			return false, fault
		}
		return true, nil
	})
}

func (r *Run) record(tx *store.Tx, n int64) *trail.Fault {
	data, fault := trail.Check(tx, n)
	if fault == nil && !r.Quick {
		fault = r.apply(tx, n, data)
	}
	if fault == nil {
		r.done = n
	}
	return fault
}

func (r *Run) apply(tx *store.Tx, n int64, data []byte) *trail.Fault {
	var record store.Record
	if err := json.Unmarshal(data, &record); err != nil || record.N != n {
		return trail.Faultf(n, "record %d is unreadable or out of place", n)
	}
	if record.Text != "" {
		if _, ok := trail.Sealed(tx, record.Customer, record.Text); !ok {
			return trail.Faultf(n, "the text that record %d vouches for was changed or removed", n)
		}
	}
	if record.Import != nil {
		r.imports = append(r.imports, record)
	}
	if books.Apply(r.replay, record); r.replay.Err() != nil {
		return trail.Faultf(n, "%v", r.replay.Err())
	}
	return nil
}
