// Package fake is what the fake billing systems share: a server on loopback with a clock, and faults to order.
package fake

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Fault is what goes wrong with one request to change something.
type Fault int

// The faults.
const (
	None Fault = iota
	// LoseRequest cuts the connection, and does nothing. LoseReply does what was asked first.
	LoseRequest
	LoseReply
	// ErrorBefore answers 500, and does nothing. ErrorAfter does what was asked first.
	ErrorBefore
	ErrorAfter
	// Pend makes a refund that is pending, and Decline one that has failed.
	Pend
	Decline
)

// Server is the part of a fake that isn't its books. Its lock guards the books too.
type Server struct {
	sync.Mutex
	URL string

	http          *httptest.Server
	clock         func() time.Time
	ahead         time.Duration
	faults        []Fault
	before, after func()
	// answers is how many more requests are answered, or -1 for all.
	answers, requests int
	lastID            int
}

// Serve starts to answer. Close must be called in the end.
func (s *Server) Serve(handler http.Handler) {
	s.clock, s.answers = time.Now, -1
	s.http = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.Lock()
		down := s.answers == 0
		if s.answers > 0 {
			s.answers--
		}
		s.requests++
		w.Header().Set("Date", s.Now().UTC().Format(http.TimeFormat))
		s.Unlock()
		w.Header().Set("Content-Type", "application/json")
		if down {
			http.Error(w, "<html>Service Unavailable</html>", http.StatusServiceUnavailable)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	s.URL = s.http.URL
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Now is the fake's time, for a caller that holds the lock.
func (s *Server) Now() time.Time { return s.clock().Add(s.ahead) }

// NextID is a number that hasn't been given before, for a caller that holds the lock.
func (s *Server) NextID() string {
	s.lastID++
	return strconv.Itoa(7000000 + s.lastID)
}

// Change runs a function under the lock.
func (s *Server) Change(change func()) {
	s.Lock()
	defer s.Unlock()
	change()
}

// SetClock replaces the time of day.
func (s *Server) SetClock(clock func() time.Time) { s.Change(func() { s.clock = clock }) }

// Advance moves the clock on. Idempotency keys are forgotten after 24 hours.
func (s *Server) Advance(d time.Duration) { s.Change(func() { s.ahead += d }) }

// Fail sets what goes wrong with each of the next requests to change something.
func (s *Server) Fail(faults ...Fault) { s.Change(func() { s.faults = faults }) }

// DownAfter answers n more requests, and then every one with 503 until Up.
func (s *Server) DownAfter(n int) { s.Change(func() { s.answers = n }) }

// Up ends an outage.
func (s *Server) Up() { s.DownAfter(-1) }

// Requests is how many there have been.
func (s *Server) Requests() int {
	s.Lock()
	defer s.Unlock()
	return s.requests
}

// AroundWrites sets what is called just before each change is made, and just after it, before the reply. Either may be
// nil, and may use the fake.
func (s *Server) AroundWrites(before, after func()) {
	s.Change(func() { s.before, s.after = before, after })
}

// Write answers a request to change something, with the next fault. It calls write under the lock, unless the request is
// to be lost. Write must itself see to the faults that aren't the network's.
func (s *Server) Write(w http.ResponseWriter, write func(Fault) (status int, body []byte)) {
	s.Lock()
	fault, before, after := None, s.before, s.after
	if len(s.faults) > 0 {
		fault, s.faults = s.faults[0], s.faults[1:]
	}
	s.Unlock()
	if before != nil {
		before()
	}
	status, body := http.StatusOK, []byte("{}")
	if fault != LoseRequest {
		s.Change(func() { status, body = write(fault) })
	}
	if after != nil {
		after()
	}
	if fault == LoseRequest || fault == LoseReply {
		// Half a reply, since Go's client would quietly send a request again that got none at all.
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		body = body[:len(body)/2]
	}
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// KeyLasts is how long both services remember an idempotency key.
const KeyLasts = 24 * time.Hour

// Getenv looks variables up in a list of NAME=value, where the last of a name wins.
func Getenv(env ...string) func(string) string {
	return func(name string) (value string) {
		for _, pair := range env {
			if given, ok := strings.CutPrefix(pair, name+"="); ok {
				value = given
			}
		}
		return value
	}
}

// NoPause stands in for waiting.
func NoPause(context.Context, time.Duration) error { return nil }
