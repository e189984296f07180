package verify

import (
	"bytes"
	"context"
	"runtime"
	"sync"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// stretch is a run of records that one transaction has checked.
type stretch struct {
	// sound is the last record before the fault, if there is one.
	sound int64
	fault *trail.Fault
	// data is empty unless the records are to be replayed.
	data    [][]byte
	records []store.Record
	err     error
}

func (r *run) read(tx *store.Tx, first, last int64) (s stretch) {
	var keep func([]byte)
	if !r.Quick {
		keep = func(data []byte) { s.data = append(s.data, bytes.Clone(data)) }
	}
	s.sound, s.fault = trail.Check(tx, first, last, keep)
	return s
}

// decode is apart from read, so that no writer waits for it.
func (s *stretch) decode() {
	first := s.sound - int64(len(s.data)) + 1
	s.records = make([]store.Record, 0, len(s.data))
	for i, data := range s.data {
		record, err := store.ParseRecord(data)
		if n := first + int64(i); err != nil || record.N != n {
			s.sound, s.fault = n-1, trail.Faultf(n, "record %d is unreadable or out of place", n)
			break
		}
		s.records = append(s.records, record)
	}
	s.data = nil
}

// take replays a stretch. It finds the text that wasn't there at the start with look.
func (r *run) take(s stretch, look func(func(*store.Tx) error) error) error {
	r.Records, r.Trail = s.sound, s.fault
	for _, record := range s.records {
		if err := r.vouched(record, look); err != nil {
			return err
		}
		if record.Import != nil {
			r.imports = append(r.imports, record)
		}
		if r.Books == nil {
			tx := r.replay.Tx()
			if books.Apply(tx, record); tx.Err() != nil {
				r.Books = trail.Faultf(record.N, "%v", tx.Err())
			}
		}
	}
	return nil
}

// stream checks the records up to size on every core, and replays them in order.
func (r *run) stream(ctx context.Context, size int64) error {
	ctx, stop := context.WithCancel(ctx)
	ahead := make(chan chan stretch, runtime.GOMAXPROCS(0))
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	from, step := r.Records+1, int64(chunk)
	if r.Quick {
		step *= 2
	}
	readers.Go(func() {
		defer close(ahead)
		for first := from; first <= size; first += step {
			result := make(chan stretch, 1)
			select {
			case ahead <- result:
			case <-ctx.Done():
				return
			}
			readers.Go(func() {
				var s stretch
				err := r.Store.View(func(tx *store.Tx) error { s = r.read(tx, first, min(first+step-1, size)); return nil })
				s.decode()
				s.err = err
				result <- s
			})
		}
	})
	for result := range ahead {
		s := <-result
		if s.err != nil {
			return s.err
		}
		if err := r.take(s, r.Store.View); err != nil || r.Trail != nil {
			return err
		}
		r.progress("records", r.Records, size)
	}
	return ctx.Err()
}

// atHead is inChunks with the replay brought up to each transaction's own head first, so that the two can be compared
// while others write. It stops at a fault in the trail.
func (r *run) atHead(ctx context.Context, step func(*store.Tx) (finished bool)) error {
	for {
		var behind int64
		err := inChunks(ctx, r.Store, func(tx *store.Tx) bool {
			size, fault := r.Key.Size(tx)
			if r.Trail = fault; fault == nil && size > r.Records+chunk/4 {
				behind = size
			}
			return r.Trail != nil || behind > 0 || !r.catchUp(tx, size) || step(tx)
		})
		if err != nil || behind == 0 {
			return err
		}
		if err := r.stream(ctx, behind); err != nil || r.Trail != nil {
			return err
		}
	}
}

func (r *run) catchUp(tx *store.Tx, size int64) (sound bool) {
	if size > r.Records {
		s := r.read(tx, r.Records+1, size)
		s.decode()
		tx.Fail(r.take(s, func(look func(*store.Tx) error) error { return look(tx) }))
	}
	if r.Trail == nil {
		r.Records = size // it is smaller than After if the store was rebuilt
		_, r.Trail = r.Key.Head(tx)
	}
	return r.Trail == nil
}
