package payout_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/payout"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAProgramThatIsStoppedHasAnUnknownOutcome(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the programs here are shell scripts")
	}
	for script, timeout := range map[string]time.Duration{"kill -9 $$": time.Minute, "kill -STOP $$": 200 * time.Millisecond, "exit 137": time.Minute, "exit 124": time.Minute} {
		perform := must(payout.Program("sh", []string{"-c", script}, timeout))
		if _, err := perform(t.Context(), guard.Instruction{}); !errors.Is(err, guard.ErrOutcomeUnknown) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestWatchPaysWhatIsAppliedLaterAndBacksOffAFailure(t *testing.T) {
	gate := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "lee", Model: "builtin"}, true, false)).Gate
	must(gate.ApplyPolicy("lee", strings.Replace(must(gate.Policy()).Text, `settlement = "ledger"`, `settlement = "external"`, 1)))
	credit := func(amount string) store.Action {
		return must(gate.Admit(t.Context(), "bot", guard.Proposal{Kind: store.Credit, Customer: "1", Amount: amount}))
	}
	failing := credit("1.00")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var states []store.PayoutState
	perform := func(_ context.Context, a guard.Instruction) (string, error) {
		if a.ID == failing.ID {
			return "", errors.New("declined")
		}
		return "ref", nil
	}
	watcher := payout.Watcher{Gate: gate, By: "lee", Payer: guard.Payer{Perform: perform}, Report: func(item guard.Instruction) {
		if states = append(states, item.Payout.State); len(states) == 1 {
			credit("2.00")
		} else {
			stop()
		}
	}}
	if err := watcher.Run(ctx); err != nil || len(states) != 2 || states[0] != store.PayoutFailed || states[1] != store.PayoutSettled {
		t.Errorf("got %v, %v", states, err)
	}
	if verdict := must(gate.Verify(t.Context(), guard.Verification{})); verdict.Fault != "" {
		t.Error(verdict.Fault)
	}
}
