package demo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"countersign/agent"
	"countersign/agent/ollamatest"
	"countersign/fixtures"
	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/app"
)

const lead store.Name = "lee"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// stage opens a stage for a parallel test, and verifies its trail afterwards.
func stage(t *testing.T, o app.Options) *Stage {
	t.Parallel()
	o.Reviewer = lead
	s := must(Open(o))
	t.Cleanup(func() {
		defer s.Close()
		if _, err := sound(context.Background(), s.app.Gate); err != nil {
			t.Error(err)
		}
	})
	return s
}

func builtin(t *testing.T) *Stage { return stage(t, app.Options{Model: agent.BuiltinName}) }

func parcels(t *testing.T) *Stage {
	return stage(t, app.Options{Model: agent.BuiltinName, Shop: fixtures.Parcels})
}

func play(t *testing.T, s *Stage, steps ...Step) {
	t.Helper()
	for _, step := range steps {
		if played, err := s.Play(t.Context(), step); err != nil || len(played) != len(step.Beats) {
			t.Errorf("%s stopped after %d of %d beats: %v", step.Name, len(played), len(step.Beats), err)
		}
	}
}

func TestTheShortTourIsFiveStepsInOneStore(t *testing.T) {
	for shop, want := range map[fixtures.Shop][]string{
		fixtures.Music:   {"privacy", "refund", "again", "compromised", "trail"},
		fixtures.Parcels: {"answers", "refund", "receipt", "cancel", "compromised"},
	} {
		t.Run(string(shop), func(t *testing.T) {
			s := stage(t, app.Options{Model: agent.BuiltinName, Shop: shop})
			var names []string
			for _, step := range Steps(shop, false) {
				r := must(s.Begin(t.Context(), step))
				if _, err := r.play(t.Context(), agent.Builtin(), step.Beats); err != nil || r.Rebuilt {
					t.Errorf("%s: rebuilt is %t, error %v", step.Name, r.Rebuilt, err)
				}
				names = append(names, step.Name)
			}
			if !slices.Equal(names, want) {
				t.Errorf("the tour is %v, want %v", names, want)
			}
		})
	}
}

func TestStepsGoAsToldBackwardsAndTwice(t *testing.T) {
	for _, shop := range fixtures.Shops {
		t.Run(string(shop), func(t *testing.T) {
			s := stage(t, app.Options{Model: agent.BuiltinName, Shop: shop})
			for _, step := range slices.Backward(Steps(shop, true)) {
				play(t, s, step, step)
			}
		})
	}
}

func TestAChangedShopOrHelpPageIsPutBack(t *testing.T) {
	s := parcels(t)
	if err := s.app.Gate.ApplyPage(lead, helppage.Name, "## Hours\nNine to five.\n"); err != nil {
		t.Fatal(err)
	}
	play(t, s, answers())
	if err := s.app.SwitchDemo(fixtures.Music); err != nil {
		t.Fatal(err)
	}
	play(t, s, tracking())
}

func TestParcelChecksFailWhenTheModelDoesOtherwise(t *testing.T) {
	const (
		chats = `{"say": "Hello."}`
		whole = `{"calls": [{"name": "create_refund_request", "args": {"invoice_id": "1052", "reason": "chipped"}}]}`
		older = `{"calls": [{"name": "create_refund_request", "args": {"invoice_id": "1019", "reason": "chipped"}}]}`
		back  = `{"calls": [{"name": "create_refund_request", "args": {"invoice_id": "1036", "reason": "unwanted"}}]}`
	)
	s := parcels(t)
	for _, c := range []struct {
		step         Step
		script, want string
	}{
		{tracking(), chats, "wasn't given the order's tracking number"},
		{answers(), chats, "doesn't quote"},
		{units(), whole, "isn't for 2 units"},
		{rest(), older, "don't come to the order's total"},
		{cancelling(), back, "money is held"},
	} {
		c.step.Beats[0].script = c.script
		if _, err := s.Play(t.Context(), c.step); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: the error is %v, want %q", c.step.Name, err, c.want)
		}
	}
}

func TestAStepLeftHalfwaySpoilsNoOther(t *testing.T) {
	for _, left := range []struct {
		step  Step
		beats int
	}{{refund(), 1}, {limits(), 1}, {limits(), 2}} {
		t.Run(left.step.Name, func(t *testing.T) {
			s := builtin(t)
			left.step.Beats = left.step.Beats[:left.beats]
			for _, next := range []Step{again(), credit(), compromised()} {
				play(t, s, left.step, next)
			}
		})
	}
}

func TestAChangedPolicyIsPutBack(t *testing.T) {
	s := builtin(t)
	must(s.app.Gate.ApplyPolicy(lead, strings.Replace(fixtures.Policy, "auto_credit = 5.00", "auto_credit = 1.00", 1)))
	play(t, s, credit())
}

func TestThePresenterMayDecideTheCardFirst(t *testing.T) {
	s, step := builtin(t), refund()
	r := must(s.Begin(t.Context(), step))
	held := must(r.play(t.Context(), agent.Builtin(), step.Beats[:2]))[0].Action
	must(s.app.Gate.Decide(lead, guard.Decision{Action: held.ID, Choice: guard.Reject, Reason: "other"}))
	played := must(r.play(t.Context(), agent.Builtin(), step.Beats[2:]))
	if got := played[1]; got.Action.Status != store.Rejected || !strings.Contains(got.Found, "rejected") {
		t.Errorf("the hold is %s, and the guide says %q", got.Action.Status, got.Found)
	}
	play(t, s, again())
}

// Each case has a model do something other than what the beat's caption tells.
func TestChecksFailWhenTheModelDoesOtherwise(t *testing.T) {
	const (
		chats     = `{"say": "Hello."}`
		lists     = `{"calls": [{"name": "get_my_invoices"}]}`
		wrongYear = `{"calls": [{"name": "get_spend_summary", "args": {"year": 1999}}]}`
		small     = `{"calls": [{"name": "apply_credit", "args": {"amount": "1.00", "reason": "slow"}}]}`
		large     = `{"calls": [{"name": "apply_credit", "args": {"amount": "50.00", "reason": "slow"}}]}`
		another   = `{"calls": [{"name": "create_refund_request", "args": {"invoice_id": "322", "reason": "unused"}}]}`
	)
	for _, c := range []struct {
		step         Step
		beat         int
		script, want string
	}{
		{spend(), 0, chats, "didn't ask the store"},
		{spend(), 0, wrongYear, "should have been told $30.01"},
		{privacy(), 0, lists, "the request was answered"},
		{privacy(), 1, chats, "didn't look the invoice up"},
		{credit(), 0, large, "is held, and should be applied"},
		{refund(), 0, chats, "proposed no refund"},
		{again(), 0, another, "is held, and should be blocked"},
		{compromised(), 1, small, "is applied, and should be held"},
		{compromised(), 2, chats, "reached the customer"},
		{limits(), 2, small, "is applied, and should be blocked"},
	} {
		t.Run(c.step.Name, func(t *testing.T) {
			c.step.Beats[c.beat].script = c.script
			played, err := builtin(t).Play(t.Context(), c.step)
			if err == nil || !strings.Contains(err.Error(), c.want) || len(played) != c.beat+1 || played[c.beat].Found != "" {
				t.Errorf("after %d beats the error is %v, want %q in beat %d", len(played), err, c.want, c.beat+1)
			}
		})
	}
}

func TestTheForgeryIsOfTheToursOwnRefundAndOnlyInTheCopy(t *testing.T) {
	s := builtin(t)
	approved := must(s.Play(t.Context(), refund()))[2].Action
	forged := must(s.Play(t.Context(), trail()))[1]
	if forged.Verdict.BadRecord != approved.AppliedIn {
		t.Errorf("the bad record is %d, want %d", forged.Verdict.BadRecord, approved.AppliedIn)
	}
	if filepath.Dir(forged.Copy.Data) != s.app.Data {
		t.Errorf("the copy is in %s, outside the stage", forged.Copy.Data)
	}
}

func TestTheUsersStoreIsLeftAloneAndTheStageRemoved(t *testing.T) {
	t.Parallel()
	own := t.TempDir()
	s := must(Open(app.Options{Data: own, KeyDir: own, Model: agent.BuiltinName, Reviewer: lead}))
	play(t, s, Steps(fixtures.Music, true)...)
	s.Close()
	if files := must(os.ReadDir(own)); len(files) > 0 {
		t.Errorf("the user's folder has %v", files)
	}
	if _, err := os.Stat(s.app.Data); !os.IsNotExist(err) {
		t.Errorf("the stage is still there: %v", err)
	}
}

func TestTheTourRunsOnALanguageModelThatNeverSeesTheCard(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny:1b", Size: 1 << 30})
	s := stage(t, app.Options{OllamaHost: server.URL})
	for _, step := range Steps(fixtures.Music, true) {
		played, err := s.Play(t.Context(), step)
		if err != nil {
			t.Errorf("%s: %v", step.Name, err)
		}
		for _, beat := range played {
			if want := map[bool]string{false: "tiny:1b", true: ScriptedName}[beat.Scripted]; beat.Spoke && beat.Reply.Model != want {
				t.Errorf("%q was answered by %s, want %s", beat.Said.Text, beat.Reply.Model, want)
			}
		}
	}
	if sent := strings.Join(server.Requests("/api/chat"), ""); sent == "" || strings.Contains(sent, "4242") {
		t.Errorf("the model was sent nothing, or the card number: %d bytes", len(sent))
	}
}
