package app

import (
	"context"
	"testing"

	"countersign/store"
)

func TestConsolesShareOneWatcherWhicheverOfThemLeaves(t *testing.T) {
	server, err := Init(Options{Data: t.TempDir(), Reviewer: "lee"}, false, false)
	if err != nil {
		t.Fatal(err)
	}
	seen, err := server.For("lee").Changed(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	leaving, leave := context.WithCancel(t.Context())
	heard := make(chan int64)
	for _, ctx := range []context.Context{leaving, t.Context(), t.Context()} {
		go func() {
			latest, _ := server.For("lee").Changed(ctx, seen)
			heard <- latest
		}()
	}
	leave()
	if got := <-heard; got != seen {
		t.Errorf("change %d was announced before anything changed", got)
	}
	if _, err := server.Gate.SetReviewer("lee", store.Reviewer{Name: "sam", Role: store.RoleLead}); err != nil {
		t.Fatal(err)
	}
	if first, second := <-heard, <-heard; first != seen+1 || second != first {
		t.Errorf("one change after %d was announced as %d and %d", seen, first, second)
	}
}
