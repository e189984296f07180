package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/tui/screen"
)

// reviewer is a user in the queue, for whom time passes only when a test says so.
type reviewer struct {
	*user
	timers []screen.Then
}

func atTheDesk(t *testing.T, a *app.App) *reviewer {
	r := &reviewer{}
	r.user = sitWith(t, a, func(_ time.Duration, then screen.Then) tea.Cmd {
		r.timers = append(r.timers, then)
		return nil
	})
	r.opensHolds()
	return r
}

func (r *reviewer) waits(seconds int) {
	for range seconds {
		r.program.Send(screen.Then(func() tea.Cmd {
			due, cmds := r.timers, []tea.Cmd{}
			r.timers = nil
			for _, then := range due {
				cmds = append(cmds, then())
			}
			return tea.Batch(cmds...)
		}))
	}
	r.inside(func() {})
}

// quits returns what the console prints as it ends, and its error.
func (r *reviewer) quits() (string, error) {
	r.program.Send(key("ctrl+c"))
	r.waitForExit()
	var printed strings.Builder
	err := tell(&printed, r.console.stop())
	return printed.String(), err
}

func TestUndoWritesNothing(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	before := records(r.app)
	r.presses("a", "y")
	r.sees("approve H-4 in 5s", "H-5 Refund", "Waiting 11", "u undo")
	r.waits(2)
	r.presses("r", "3")
	r.waits(2)
	r.sees("reject H-5 in 3s · approve H-4 in 1s", "H-6 Refund")
	r.fitsEverySize()
	r.presses("u", "u")
	r.waits(5)
	r.sees("Nothing was written", "H-4 Refund", "Waiting 12")
	if printed, err := r.quits(); printed != "" || err != nil || records(r.app) != before {
		t.Errorf("printed %q and %v, and wrote %d records", printed, err, records(r.app)-before)
	}
}

func TestADecisionIsWrittenAfterFiveSeconds(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	r.presses("r", "3")
	r.waits(4)
	expect(t, r.app, "H-4", store.Held, 795)
	r.waits(1)
	r.sees("H-4 rejected")
	r.presses("u")
	r.sees("nothing to take back")
	if got := action(r.app, "H-4"); got.Reason != "no_fault" {
		t.Errorf("it is %s for %q", got.Status, got.Reason)
	}
}

func TestQuittingWritesAtOnceAndReportsARefusal(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	r.presses("a", "y")
	r.sees("H-5 Refund")
	r.presses("a", "y")
	must(colleague(r.app, "sam", store.RoleLead).Gate.Decide("sam", guard.Decision{Action: "H-4", Choice: guard.Reject, Reason: "other"}))
	printed, err := r.quits()
	if !strings.HasPrefix(printed, "H-5 applied") || !strings.Contains(fmt.Sprint(err), "Could not approve H-4: H-4 was already rejected by sam") {
		t.Errorf("printed %q and %v", printed, err)
	}
	if got := action(r.app, "H-5").Status; got != store.Applied {
		t.Errorf("H-5 is %s", got)
	}
}

func TestRoutineCardsAreDecidedTogether(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	var routine []store.Action
	var sum store.Sums
	for hold, err := range r.app.Gate.Holds() {
		if must(hold, err); action(r.app, hold.ID).Routine() && hold.Amount < 1000 {
			routine = append(routine, hold.Action)
			sum.Add(hold.Amount, hold.Currency)
		}
	}
	r.presses("/", "amount:>1000", "enter")
	r.sees("H-13 Refund", "1 for $1250.00")
	r.presses("space")
	r.sees("H-13 can't be marked: it is flagged")
	r.presses("esc", "/", "kind:refund <10", "enter")
	r.sees("H-4 Refund")
	r.presses("*")
	batch := fmt.Sprintf("%d holds, %s", len(routine), sum)
	r.sees("marked " + batch)
	r.presses("A")
	r.sees("Approve "+batch+"?", "H-4 "+action(r.app, "H-4").Name+" · order 337", "refund $7.95")
	r.fitsEverySize()
	before := records(r.app)
	r.presses("y", "w")
	r.sees("Approved " + batch)
	if got := int(records(r.app) - before); got != len(routine) {
		t.Errorf("%d records for %d holds", got, len(routine))
	}
	for _, hold := range routine {
		expect(t, r.app, hold.ID, store.Applied, hold.Amount)
	}
}

func TestAClaimIsSeenByASecondConsole(t *testing.T) {
	a := demoShop(t)
	first, second := atTheDesk(t, a), atTheDesk(t, colleague(a, "sam", store.RoleReviewer))
	first.presses("c")
	first.sees("yours", "Claimed by lee")
	first.presses("j", "k")
	first.sees("H-4 Refund", "1 of 12")
	second.sees("lee has it", "Claimed by lee")
	second.presses("c")
	second.sees("only they or a lead")
	second.presses("a")
	second.sees("lee is working on this card")
	second.presses("n")
	first.presses("c")
	second.seesNo("lee has it")
}

func TestAQuestionPausesACardAndANoteStaysPrivate(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	r.presses("n", "second claim", "enter")
	r.sees("lee: second claim (private)")
	r.presses("i", "Which track?", "enter", "w")
	r.sees("H-4 is paused", "H-5 Refund", "1 of 12")
	r.presses("G")
	r.sees("for an answer", "Question “Which track?” (lee, to the customer)")
	must(r.app.Gate.Answer(lead, "H-4", "The third"))
	r.sees("Answer “The third”", "answered")
	r.seesNo("for an answer")
}

func TestSkippingAndSorting(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	r.presses("s")
	r.sees("H-5 Refund", "1 of 12")
	r.presses("G")
	r.sees("H-4 Refund", "skipped")
	r.presses("S", "j", "enter")
	r.sees("H-13 Refund", "by largest · 1 of 12")
}

func TestAHandoffIsAnsweredAndClosed(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	r.presses("l", "l")
	r.sees("needs a person")
	r.presses("a", "Try the new link.", "enter")
	r.sees("Answered lee: “Try the new link.”")
	r.presses("c", "y")
	r.sees("Closed T-1", "No handoffs")
}

func TestALeadGrantsAndRecordsFromTheCard(t *testing.T) {
	r := atTheDesk(t, demoShop(t))
	r.presses("E", "loyal", "enter")
	r.sees("EXC-1001")
	r.presses("esc", "D", "chargeback", "enter")
	r.sees("Recorded dispute", "1 open dispute")
}

func TestADecidedHoldBecomesATrainingCase(t *testing.T) {
	t.Setenv(drill.HomeVariable, t.TempDir())
	r := atTheDesk(t, must(app.Init(app.Options{Data: t.TempDir(), Reviewer: lead, Model: "builtin"}, true, false)))
	r.presses("T")
	r.sees("needs a hold that a person has approved")
	r.presses("a", "y", "w")
	r.sees("H-4 applied")
	r.presses("h", "/", "h-4", "enter")
	r.sees("H-4 Refund", "T training case")
	r.presses("T")
	r.sees("Added as the training case own-1")
}
