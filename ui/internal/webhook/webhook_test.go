package webhook

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

func TestEventsArriveInOrderAsTheyWereAndWithNoText(t *testing.T) {
	d := open(t)
	d.hold() // from before the webhook
	all, some := d.endpoint(""), d.endpoint("", "action.rejected", "Payout.*")
	edited, rejected := d.hold(), d.hold()
	d.decide(guard.Decision{Action: edited, Choice: guard.Ask, Question: "Which seam?"})
	must(d.Gate.Answer(lead, edited, "the left seam"))
	d.decide(guard.Decision{Action: edited, Choice: guard.Approve, Amount: "12.50", Note: "seems fair"})
	d.decide(guard.Decision{Action: rejected, Choice: guard.Reject, Reason: "duplicate"})
	turn := must(must(d.Gate.Play(lead, "1")).Begin("", "a person, please"))
	must(turn.HandOff("wants a person", store.UrgencyHigh))
	d.deliver()
	d.deliver()
	some.heard("action.rejected H-3")
	got := all.heard("action.held H-2", "action.held H-3", "action.asked H-2", "action.answered H-2", "action.applied H-2",
		"action.rejected H-3", "handoff.opened T-1")
	for i, want := range map[int]string{
		0: `"status":"held","amount_cents":2000,`, 4: `"status":"applied","amount_cents":1250,"proposed_cents":2000,"currency":"USD"`,
	} {
		if !strings.Contains(got[i].body, want) {
			t.Errorf("%s lacks %s", got[i].body, want)
		}
	}
	ids := map[string]bool{}
	for _, event := range got {
		ids[event.id] = true
		for _, text := range []string{"Odile", "torn", "seam", "fair", "person"} {
			if strings.Contains(event.body, text) {
				t.Errorf("%q is in %s", text, event.body)
			}
		}
	}
	if len(ids) != len(got) {
		t.Errorf("%d events have %d ids", len(got), len(ids))
	}
}

func TestEveryTypeHasWordsAndIsInTheDocs(t *testing.T) {
	docs := string(must(os.ReadFile("../../../docs/webhooks.md")))
	for _, name := range guard.WebhookTypes() {
		if news[store.WebhookType(name)] == "" || !strings.Contains(docs, "`"+name+"`") {
			t.Errorf("%s has no words for Slack, or isn't in the docs", name)
		}
	}
}

func TestSlackGetsASentenceThatCanMentionNobody(t *testing.T) {
	d := open(t)
	slack := d.endpoint(store.WebhookSlack)
	d.hold()
	must(d.Gate.Admit(t.Context(), "bot", guard.Proposal{Kind: "gift", Customer: "<!channel>"}))
	d.deliver()
	slack.heard("H-1 is held for review: credit $20.00, customer 1", "H-2 is held for review: gift, customer &lt;!channel&gt;")
}

func TestAHoldIsOverdueOnceAndNotWhileItsClockIsStopped(t *testing.T) {
	d := open(t)
	e := d.endpoint("", "action.overdue")
	decided, asked := d.hold(), d.hold()
	late := must(d.Gate.Card(lead, d.hold()))
	d.decide(guard.Decision{Action: decided, Choice: guard.Approve})
	d.decide(guard.Decision{Action: asked, Choice: guard.Ask, Question: "Which?"})
	d.deliver()
	e.heard()
	allowed := late.DueAt.Sub(late.ProposedAt) + time.Second
	d.pass(allowed)
	d.deliver()
	d.deliver()
	e.heard("action.overdue H-3")
	must(d.Gate.Answer(lead, asked, "that one"))
	d.pass(allowed)
	d.deliver()
	e.heard("action.overdue H-2")
}

func TestAFailureLosesNothingAndShowsNoSecret(t *testing.T) {
	d := open(t)
	e, healthy := d.endpoint(store.WebhookSlack), d.endpoint("")
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	const first, second = "H-1 is held for review: credit $20.00, customer 1", "H-2 is held for review: credit $20.00, customer 1"
	d.hold()
	d.hold()
	var said []string
	for _, answer := range []http.HandlerFunc{
		func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.URL.Path, http.StatusInternalServerError)
		},
		http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprintf(conn, "%s\r\n\r\n", r.URL.Path)
			conn.Close()
		},
	} {
		e.does(answer)
		said = append(said, d.deliver()...)
	}
	healthy.heard("action.held H-1", "action.held H-2")
	status := d.status()
	if len(said) != 3 || status.State != Failing || status.Failures != 3 || status.Waiting != 2 {
		t.Errorf("after %q it is %+v", said, status)
	}

	var backup bytes.Buffer
	must(d.Gate.Backup(t.Context(), lead, &backup, true))
	shown := fmt.Sprint(said, status) + string(must(io.ReadAll(must(gzip.NewReader(&backup))))) +
		string(must(os.ReadFile(filepath.Join(d.Data, "console.db"))))
	if strings.Contains(shown, "hush") || strings.Contains(shown, strings.TrimPrefix(e.Secret, "whsec_")) {
		t.Error("the address or the secret is in a message, the store or a backup")
	}

	e.answers(http.StatusAccepted)
	d.App = must(app.Open(d.Options))
	d.deliver()
	if got := e.heard(first, first, first, first, second); got[0] != got[3] || d.status().State != Working {
		t.Errorf("the first attempt was %v and the last %v, and it is %+v", got[0], got[3], d.status())
	}
}

func TestGoneDisablesUntilATestGetsThrough(t *testing.T) {
	d := open(t)
	e := d.endpoint("")
	e.answers(http.StatusGone)
	d.hold()
	d.deliver()
	e.answers(http.StatusOK)
	d.deliver()
	e.heard("action.held H-1")
	if status := d.status(); status.State != Disabled {
		t.Errorf("it is %+v", status)
	}
	must(0, Test(t.Context(), d.Gate, must(d.Gate.Webhooks())[0]).Err)
	d.deliver()
	e.heard("webhook.test "+string(e.ID), "action.held H-1")
}

func TestTwoServersSendEachEventOnceAndAStuckEndpointDelaysNoDecision(t *testing.T) {
	d := open(t)
	e := d.endpoint("")
	arrived, release := make(chan bool, 8), make(chan bool)
	e.does(func(http.ResponseWriter, *http.Request) { arrived <- true; <-release })
	id := d.hold()
	var servers sync.WaitGroup
	for range 2 {
		servers.Go(func() { must(0, Deliver(t.Context(), must(app.Open(d.Options)).Gate, func(Attempt) {})) })
	}
	<-arrived
	d.decide(guard.Decision{Action: id, Choice: guard.Approve})
	close(release)
	servers.Wait()
	e.heard("action.held H-1", "action.applied H-1")
}

func TestAFilterPassesOverManyPagesOfRecords(t *testing.T) {
	d := open(t)
	e := d.endpoint("", "action.applied")
	must(d.Gate.AdmitAll(t.Context(), "bot", slices.Repeat([]guard.Proposal{{Kind: "gift", Customer: "2"}}, 450)))
	d.decide(guard.Decision{Action: d.hold(), Choice: guard.Approve})
	if status := d.status(); status.Waiting != 1 {
		t.Errorf("it is %+v", status)
	}
	d.deliver()
	e.heard("action.applied H-451")
}

func TestAfterARestoreNewEventsArriveUnderNewIDs(t *testing.T) {
	d := open(t)
	e := d.endpoint("", "action.held")
	var backup bytes.Buffer
	must(d.Gate.Backup(t.Context(), lead, &backup, true))
	d.hold()
	d.hold()
	// The store is replaced while the second event is being sent.
	e.does(func(http.ResponseWriter, *http.Request) {
		if len(e.got) == 2 {
			must(guard.Restore(t.Context(), guard.Config{Dir: d.Data, KeyDir: d.KeyDir}, &backup, guard.Restoring{By: lead, AcceptLoss: true}))
		}
	})
	d.deliver()
	lost := e.heard("action.held H-1", "action.held H-2")
	id := d.hold()
	d.deliver()
	if again := e.heard("action.held " + string(id)); again[0].id == lost[1].id {
		t.Errorf("two events have the id %s", again[0].id)
	}
}

func TestWatchingWaitsLongerAfterEachFailure(t *testing.T) {
	var s schedule
	now, hook := time.Now(), guard.Webhook{Webhook: store.Webhook{Failure: "it answered 500"}}
	for _, step := range []struct {
		err  error
		wait time.Duration
	}{
		{refusal{status: 500}, 2 * time.Second}, {io.EOF, 4 * time.Second}, {refusal{429, time.Minute}, time.Minute},
		{refusal{429, 24 * time.Hour}, lastRetry}, {nil, 0}, {io.EOF, 2 * time.Second},
	} {
		s.note(step.err, now)
		if s.due(hook, now.Add(step.wait-1)) || !s.due(hook, now.Add(step.wait)) {
			t.Errorf("after %v it waits %s, want %s", step.err, s.wait, step.wait)
		}
	}
	if !s.due(guard.Webhook{}, now) || s.due(guard.Webhook{}, now) {
		t.Error("it should try at once when the stored failure goes, and only then")
	}
}

func TestWatchingFindsANewWebhook(t *testing.T) {
	d := open(t)
	ctx, stop := context.WithCancel(t.Context())
	ticks := make(chan time.Time)
	var watching sync.WaitGroup
	watching.Go(func() { watch(ctx, d.Gate, func(Attempt) { stop() }, ticks) })
	ticks <- time.Time{}
	e := d.endpoint("")
	d.hold()
	for ctx.Err() == nil {
		select {
		case ticks <- time.Time{}:
		case <-ctx.Done():
		}
	}
	watching.Wait()
	e.heard("action.held H-1")
}
