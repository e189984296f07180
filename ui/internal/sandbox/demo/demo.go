// Package demo is a guided tour of the product. Each step runs through the real agent and gate in a throw-away store,
// and then checks from that store that it went as told.
package demo

import (
	"context"
	"slices"
	"sync"

	"countersign/fixtures"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/app"
)

// Step is one point of the tour. It depends on no other, and can be played again.
type Step struct {
	// Name is for scripts, and Title for people.
	Name, Title string
	// Intro says what is about to happen.
	Intro string
	Beats []Beat

	short    bool
	customer store.CustomerID
	// setUp readies the store if it takes more than a customer who has asked for nothing yet.
	setUp func(context.Context, *Run) error
}

// Beat is one thing that happens in a step.
type Beat struct {
	// Caption says what is happening, and what to notice.
	Caption string
	// Scene is where its effect can be seen.
	Scene Scene

	// says is the customer's message, if there is one. A script answers it in place of the model.
	says, script string
	// means is the intent or help topic that the customer picks, if the agent asks what they want.
	means string
	// act is what a reviewer does first.
	act func(*Run) error
	// check returns what it found in the store, in a line, or an error if that isn't what the caption told.
	check func(context.Context, *Run) (string, error)
}

// Scene is a part of the console.
type Scene int

// The scenes.
const (
	Chat Scene = iota
	Card
	Trail
	// AlteredTrail is the trail of the scratch copy.
	AlteredTrail
	// Receipt is one action's receipt, as a stranger would check it.
	Receipt
)

// Steps returns a shop's five strongest steps, or all of them.
func Steps(shop fixtures.Shop, all bool) []Step {
	steps := []Step{spend(), privacy(), credit(), refund(), again(), compromised(), limits(), trail()}
	if shop == fixtures.Parcels {
		steps = []Step{tracking(), answers(), units(), receipt(), rest(), cancelling(), redirect(), compromisedParcels()}
	}
	return slices.DeleteFunc(steps, func(step Step) bool { return !all && !step.short })
}

// Stage is the store that a tour plays in. Only Open makes one, so a tour can't be pointed at a real store.
type Stage struct {
	app     *app.App
	discard func()
	// mu keeps what is left of an abandoned step from running into the next.
	mu sync.Mutex
}

// Open makes a stage with the options' demo shop. The store that they name is not opened.
func Open(o app.Options) (*Stage, error) {
	a, discard, err := app.Throwaway(o, true)
	if err != nil {
		return nil, err
	}
	return &Stage{app: a, discard: discard}, nil
}

// App is the stage's store and model.
func (s *Stage) App() *app.App { return s.app }

// Close removes the store.
func (s *Stage) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.discard()
}

// Reset puts the store back as it was at first.
func (s *Stage) Reset(ctx context.Context) error {
	return s.alone(ctx, s.rebuild)
}

// rebuild names the shop, since the presenter may have switched to the other.
func (s *Stage) rebuild() error { return s.app.SwitchDemo(s.app.Shop) }

func (s *Stage) alone(ctx context.Context, work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return work()
}

// headroom is more than any step asks of the day's budget.
const headroom store.Cents = 600_00

// standard says whether the shop, its rules and its help page are still those that the captions describe.
func (s *Stage) standard() (bool, error) {
	policy, err := s.app.Gate.Policy()
	if err != nil {
		return false, err
	}
	overview, err := s.app.Gate.Overview(s.app.Reviewer)
	if err != nil {
		return false, err
	}
	help, err := s.app.Gate.Page(helppage.Name)
	if err != nil {
		return false, err
	}
	for _, budget := range policy.Budgets {
		if budget.Paid+headroom > budget.Limit {
			return false, nil
		}
	}
	return policy.Text == s.app.Shop.Policy() && help.Text == s.app.Shop.Help() && !overview.ShiftClosed, nil
}
