package sshd

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"countersign/guard"
	"countersign/store"
)

const (
	// maxSeats is the most consoles that one reviewer has open on one server.
	maxSeats = 10
	// lookEvery paces the check of who may stay, in a store that changes all the time.
	lookEvery = 200 * time.Millisecond
)

var errRemoved = errors.New("your key is no longer a reviewer's: ask a lead")

// KeyText is a public key as a reviewer's record has it.
func KeyText(key gossh.PublicKey) string {
	return strings.TrimSpace(string(gossh.MarshalAuthorizedKey(key)))
}

// seat is one open console.
type seat struct {
	key  string
	name store.Name
	end  context.CancelCauseFunc
}

// roster knows who is connected, and ends the console of anyone whose key stops being theirs.
type roster struct {
	gate *guard.Gate

	// mu is held across each reading of the reviewers, so that a removal can't fall between a look and a seating.
	mu     sync.Mutex
	seats  map[*seat]bool
	closed error
	taken  sync.WaitGroup
}

func newRoster(gate *guard.Gate) *roster { return &roster{gate: gate, seats: map[*seat]bool{}} }

// names gives each key's reviewer.
func (r *roster) names() (map[string]store.Name, error) {
	people, err := r.gate.Reviewers()
	if err != nil {
		return nil, err
	}
	names := map[string]store.Name{}
	for _, person := range people {
		names[person.PublicKey] = person.Name
	}
	return names, nil
}

// join seats the reviewer who has the key. They must leave afterwards.
func (r *roster) join(key string, end context.CancelCauseFunc) (*seat, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	names, err := r.names()
	open := 0
	for other := range r.seats {
		if other.key == key {
			open++
		}
	}
	switch {
	case r.closed != nil:
		return nil, r.closed
	case err != nil:
		return nil, err
	case names[key] == "":
		return nil, errRemoved
	case open >= maxSeats:
		return nil, fmt.Errorf("you have %d consoles open here, which is the limit: quit one", open)
	}
	s := &seat{key: key, name: names[key], end: end}
	r.seats[s] = true
	r.taken.Add(1)
	return s, nil
}

func (r *roster) leave(s *seat) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.seats, s)
	r.taken.Done()
}

// follow checks the seats after each change to the store. While it can't be read, nobody can act on it either.
func (r *roster) follow(ctx context.Context) {
	pace := time.NewTicker(lookEvery)
	defer pace.Stop()
	var seen store.Revision
	for {
		if now, err := r.gate.Wait(ctx, seen); err == nil && r.check() == nil {
			seen = now
		}
		select {
		case <-ctx.Done():
			return
		case <-pace.C:
		}
	}
}

func (r *roster) check() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	names, err := r.names()
	if err != nil {
		return err
	}
	for s := range r.seats {
		if names[s.key].Folded() != s.name.Folded() {
			s.end(errRemoved)
		}
	}
	return nil
}

// close ends every console, lets in no more, and waits for all to leave.
func (r *roster) close(why error) {
	r.mu.Lock()
	r.closed = why
	for s := range r.seats {
		s.end(why)
	}
	r.mu.Unlock()
	r.taken.Wait()
}
