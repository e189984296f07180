package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
)

// parcelShop is a real store that settles externally. Ada's three mugs and lamp have shipped, and her rug hasn't.
func parcelShop(t *testing.T) *app.App {
	a := shop(t, false, app.Options{Model: "builtin"})
	order := func(id store.InvoiceID, state store.Fulfilment, lines ...store.Line) store.Invoice {
		invoice := store.Invoice{
			ID: id, Customer: "1", Date: a.Gate.Now().Add(-5 * 24 * time.Hour), Currency: store.USD, Lines: lines,
			PaymentID: "pay-" + string(id), Fulfilment: state, PaymentMethod: "PayPal",
			Text: store.OrderText{Address: "12 Elm St, Leeds", Tracking: "UPS 1Z99"},
		}
		for _, line := range lines {
			invoice.Total += line.Amount
		}
		return invoice
	}
	item := func(id store.LineID, title string, units int, amount store.Cents) store.Line {
		return store.Line{ID: id, Kind: store.LineItem, Title: title, SKU: strings.ToUpper(title), Quantity: units, Amount: amount}
	}
	must(a.Gate.Import(t.Context(), lead, store.Shop{
		Customers: []store.Persona{{
			Customer: store.Customer{ID: "1", Currency: store.USD}, Details: store.Profile{Name: "Ada Quill", Email: "ada@example.com"},
		}},
		Invoices: []store.Invoice{
			order("#1001", store.Fulfilled, item("a", "Mug", 3, 4500), item("b", "Lamp", 1, 3000)),
			order("#1002", store.Unfulfilled, item("a", "Rug", 1, 8000)),
		},
	}, guard.Importing{}))
	must(a.Gate.ApplyPolicy(lead, strings.Replace(must(a.Gate.Policy()).Text, `settlement = "ledger"`, `settlement = "external"`, 1)))
	return a
}

func holdMugs(t *testing.T, a *app.App, units int) store.Action {
	return must(a.Gate.Admit(t.Context(), "bot", guard.Proposal{
		Kind: store.Refund, Customer: "1", Invoice: "#1001", Lines: []store.LineID{"a"}, Units: map[store.LineID]int{"a": units},
		Transcript: []store.Utterance{{Role: store.SpeakerCustomer, Text: "They came chipped."}},
	}))
}

func lastTold(a *app.App) string {
	thread := must(a.Gate.Dossier(lead, "1")).Threads[0]
	messages := must(a.Gate.Conversation(lead, "1", thread.ID))
	return messages[len(messages)-1].Text
}

func TestACardShowsTheOrderAndUnitsCanBeLowered(t *testing.T) {
	a := parcelShop(t)
	holdMugs(t, a, 3)
	u := sit(t, a)
	u.presses("3")
	u.sees("H-1 Refund $45.00 to PayPal", "“They came chipped.”", "Mug · MUG 3 of 3 × $15.00 $45.00", "shipped · UPS 1Z99",
		"12 Elm St, Leeds", "left after this $30.00")
	u.presses("e", "-", "-")
	u.sees("‹ 1 of 3 ›", "Pays $15.00 of the $45.00 proposed", "“They came chipped.”")
	u.presses("enter", "r", "2", "m", "Sorry!", "enter")
	u.sees("Reason damaged", "Sorry!”")
	u.presses("y")
	u.sees("Payouts 1")
	if got := action(a, "H-1"); got.Amount != 1500 || got.Units["a"] != 1 || got.Reason != "damaged" {
		t.Errorf("approved %s for %v units, because %q", got.Money(), got.Units, got.Reason)
	}
	if told := lastTold(a); !strings.HasPrefix(told, "We approved a refund of $15.00 for 1 × Mug") || !strings.HasSuffix(told, " Sorry!") {
		t.Errorf("the customer read %q", told)
	}
}

func TestARefundWaitsForItsReturnAndIsSettledByHand(t *testing.T) {
	a := parcelShop(t)
	holdMugs(t, a, 1)
	u := sit(t, a)
	u.presses("3")
	u.sees("a approve")
	u.presses("a", "o")
	u.sees("when your return reaches us")
	u.presses("y")
	u.sees("waits in Returns", "Returns 1", "Nothing is waiting")

	u.presses("ctrl+f", "h-1", "enter")
	u.sees("▸ Returns 1", "awaiting return", "a received")
	u.presses("a", "y")
	u.sees("Payouts 1")
	u.presses("ctrl+f", "h-1", "enter")
	u.sees("▸ Payouts 1", "s settle")
	u.sees("refunded $0.00 · owed $15.00")
	u.presses("s")
	u.sees("this sends nothing", "payment pay-#1001")
	u.presses("re_77", "enter")
	u.sees("Settled H-1", "No payouts are owed")
	u.presses("ctrl+f", "re_77", "enter")
	u.sees("Payout settled · re_77", "refunded $15.00 · left $60.00")
	if told := lastTold(a); !strings.Contains(told, "We have refunded $15.00") || !strings.Contains(told, "PayPal") {
		t.Errorf("the customer read %q", told)
	}
}

func TestAStoppedPayoutIsRetriedAndOneInDoubtVoidedOnlyWithACheck(t *testing.T) {
	a := parcelShop(t)
	must(a.Gate.Decide(lead, guard.Decision{Action: holdMugs(t, a, 1).ID, Choice: guard.Approve}))
	pay := func(outcome error) {
		payer := guard.Payer{Perform: func(context.Context, guard.Instruction) (string, error) { return "", outcome }}
		for result, err := range a.Gate.Pay(t.Context(), lead, payer) {
			must(result, err)
		}
	}
	pay(guard.ErrNeedsPerson)
	u := sit(t, a)
	u.presses("ctrl+f", "H-1", "enter")
	u.sees("stopped for a lead", "r retry")
	u.presses("r", "enter")
	u.sees("H-1 goes on")
	pay(guard.ErrOutcomeUnknown)
	u.sees("outcome unknown")
	u.presses("x", "enter")
	u.sees("the money may have moved", "Write something first")
	u.presses("not in PayPal", "enter")
	u.sees("Voided H-1")
}

func TestRequestsAreRaisedFromAnOrderAndNeedAColleague(t *testing.T) {
	a := parcelShop(t)
	colleague(a, "sam", store.RoleLead)
	u := sit(t, a)
	u.presses("4", "ctrl+f", "1001", "enter")
	u.sees("Ada Quill", "ada@example.com", "Order #1001 for $75.00")
	u.presses("x")
	u.sees("It has shipped")
	u.presses("r", "+", "enter", "chipped", "enter")
	u.sees("Raised H-1: refund $15.00", "Requests 1")
	u.presses("p", "j", "space", "enter", "in green", "enter", "dented", "enter")
	u.sees("Raised H-2")
	u.presses("ctrl+f", "#1002", "enter")
	u.sees("Order #1002 for $80.00")
	u.presses("x", "by phone", "enter")
	u.sees("Raised H-3", "o open H-3", "waiting $80.00")
	u.presses("x")
	u.sees("Its cancellation is waiting already")
	u.presses("r")
	u.sees("has been asked for already")
	u.presses("esc")
	u.sees("Record")

	u.presses("3")
	u.sees("Raised by lee: chipped", "1 of 3 × $15.00", "(a approve)")
	u.presses("j")
	u.sees("Send a replacement for #1001", "Wants in green", "Lamp")
	u.presses("j")
	u.sees("Cancel #1002, refund $80.00 to PayPal", "not shipped")
}

func TestSomeoneWhoWorksAloneGoesFromRaisingToApproving(t *testing.T) {
	u := sit(t, parcelShop(t))
	u.presses("ctrl+f", "1001", "enter")
	u.sees("Order #1001 for $75.00")
	u.presses("r", "+", "enter", "chipped", "enter")
	u.sees("o open H-1")
	u.presses("o")
	u.sees("H-1 Refund $15.00", "a approve")
	u.presses("a", "y")
	u.sees("Payouts 1")
	u.presses("ctrl+f", "1001", "enter")
	u.sees("Mug, Lamp $15.00 owed")
}

func TestReasonsToPayAndToRefuseStayApartAfterAnEdit(t *testing.T) {
	a := parcelShop(t)
	holdMugs(t, a, 3)
	u := sit(t, a)
	u.presses("3")
	u.sees("e edit")
	u.presses("e", "-", "enter", "r")
	u.sees("Why approve it?", "goodwill", "1…9 pick")
	u.seesNo("no fault")
	u.presses("tab")
	u.sees("Why refuse the rest?", "3 no fault")
	u.seesNo("goodwill")
	u.presses("3", "y")
	u.sees("Payouts 1")
	if told := lastTold(a); !strings.Contains(told, "$30.00") || !strings.Contains(told, "We found nothing wrong") {
		t.Errorf("the customer read %q", told)
	}
}

func TestABatchNamesItsGoods(t *testing.T) {
	a := parcelShop(t)
	holdMugs(t, a, 2)
	u := sit(t, a)
	u.presses("3")
	u.sees("a approve")
	u.presses("space", "A")
	u.sees("H-1 Ada Quill · order #1001 · 2 × Mug refund $30.00")
}

func TestAStrangersCardHasTheirEmailAndTodaysLimits(t *testing.T) {
	a := parcelShop(t)
	must(a.Gate.Admit(t.Context(), "bot", guard.Proposal{
		Kind: store.Refund, Customer: "kim@example.com", Invoice: "77", Amount: "300", Currency: "SEK",
	}))
	u := sit(t, a)
	u.presses("3")
	u.sees("bot asked for it, and gave no reason", "! The policy has no limits for SEK", "(unverified) kim@example.com")
	u.seesNo("the ceiling")
	must(a.Gate.ApplyPolicy(lead, must(a.Gate.Policy()).Text+`
[limits.SEK]
ceiling = 200
auto_credit = 0
auto_credit_30_days = 0
daily_budget = 4000
trainee = 10
reviewer = 100
second_approver_over = 2000
`))
	u.sees("! 300.00 SEK is over the ceiling of 200.00 SEK")
	u.seesNo("has no limits")
}

func TestTheOwnersReasonsAndRepliesAreOffered(t *testing.T) {
	a := parcelShop(t)
	must(0, a.Gate.ApplyWording(lead, `reply = [{name = "Care", text = "Our care guide may help."}]
reason = [{code = "dishwasher", to = "refuse", told = "They aren't dishwasher safe."}]`))
	holdMugs(t, a, 1)
	u := sit(t, a)
	u.presses("3")
	u.sees("r reject")
	u.presses("r")
	u.sees("a dishwasher", "Mug · MUG")
	u.seesNo("goodwill")
	u.presses("m", "down", "enter", "a")
	u.sees("H-1 rejected")
	if told := lastTold(a); !strings.HasSuffix(told, "They aren't dishwasher safe. Our care guide may help.") {
		t.Errorf("the customer read %q", told)
	}
}

func TestOverSSHNobodyApprovesWhatTheyTyped(t *testing.T) {
	u := sit(t, parcelShop(t))
	u.inside(func() { u.console.env.Remote = true })
	u.plays("Ada Quill")
	var session *guard.Session
	u.inside(func() { session = u.console.env.Playing.Session })
	must(must(session.Begin("", "The lamp is dented")).Propose(t.Context(), guard.Proposal{Kind: store.Refund, Invoice: "#1001"}))
	u.presses("tab")
	u.sees("lee typed as the customer: “The lamp is dented”", "(a approve)")
}

func TestACardThatAColleagueDecidesStaysUnderTheCursor(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	must(colleague(u.app, "sam", store.RoleLead).Gate.Decide("sam", guard.Decision{Action: "H-4", Choice: guard.Approve}))
	u.sees("Holds (11)", "▌ · H-4", "approved by sam")
	u.presses("a", "y")
	expect(t, u.app, "H-5", store.Held, action(u.app, "H-5").Asked.Amount)
	u.presses("j")
	u.sees("H-5 Refund", "1 of 11")
}

func TestASerialRefunderIsNotRoutine(t *testing.T) {
	u := sit(t, demoShop(t))
	var serial store.ActionID
	for hold, err := range u.app.Gate.Holds() {
		if must(hold, err).Invoice == "343" {
			serial = hold.ID
		}
	}
	u.presses("ctrl+f", string(serial), "enter")
	u.sees("! 3 earlier refunds")
	u.presses("space")
	u.sees("can't be marked: it is flagged (3 earlier refunds")
}

func TestItemsStayInViewHoweverMuchElseACardHas(t *testing.T) {
	a := parcelShop(t)
	held := must(a.Gate.Admit(t.Context(), "bot", guard.Proposal{
		Kind: store.Refund, Customer: "1", Invoice: "#1001", Reason: strings.Repeat("It is a long story. ", 50),
	}))
	for i := range 12 {
		must(a.Gate.Decide(lead, guard.Decision{Action: held.ID, Choice: guard.Annotate, Note: fmt.Sprint("note ", i)}))
	}
	u := sit(t, a)
	u.presses("3")
	u.sees("3 of 3 × $15.00", "Lamp", "Money paid $75.00", "more lines")
	u.presses("enter", "G")
	u.sees("note 11", "Rule refund: held")
}

func TestTheWholeCardHasAllOfALongName(t *testing.T) {
	a := parcelShop(t)
	title := "Hand-thrown stoneware serving bowl with a speckled glaze, extra large / midnight blue"
	must(a.Gate.Import(t.Context(), lead, store.Shop{Invoices: []store.Invoice{{
		ID: "#1003", Customer: "1", Date: a.Gate.Now(), Currency: store.USD, Total: 4000,
		Lines: []store.Line{{ID: "a", Kind: store.LineItem, Title: title, Quantity: 1, Amount: 4000}},
	}}}, guard.Importing{}))
	must(a.Gate.Admit(t.Context(), "bot", guard.Proposal{Kind: store.Refund, Customer: "1", Invoice: "#1003"}))
	u := sit(t, a)
	u.presses("3")
	u.sees("… 1 of 1 $40.00")
	u.presses("enter")
	u.sees("1 of 1 $40.00", "extra large / midnight blue")
}

func TestARealStoreOpensOnWhatIsLeftToSetUp(t *testing.T) {
	a := parcelShop(t)
	if first := firstScreen(a); first != screen.Holds {
		t.Errorf("it opens on %s", first)
	}
	u := sit(t, a)
	u.presses("3")
	u.sees("✓ Import your orders", "○ Add your colleagues console reviewer add")
	colleague(a, "sam", store.RoleReviewer)
	u.sees("✓ Add your colleagues")
	u.presses("1")
	u.sees("Ada Quill", "Spent $155.00")
	u.seesNo("Plan")
}

func TestTheFirstScreenSwitchesDemoShops(t *testing.T) {
	u := sit(t, demoShop(t))
	u.sees("s parcels shop")
	u.presses("s", "y")
	u.sees("s music shop")
}

func TestNewAndOverdueHoldsCallAReviewerWhoIsAway(t *testing.T) {
	a := parcelShop(t)
	u := sit(t, a)
	sent := make(chan string, 10)
	u.inside(func() { u.console.window.send = func(sequence string) { sent <- sequence } })
	holdMugs(t, a, 1)
	if got := <-sent; got != "\a" {
		t.Errorf("in focus, the terminal was sent %q", got)
	}
	u.program.Send(tea.BlurMsg{})
	must(a.Gate.Admit(t.Context(), "bot", guard.Proposal{Kind: store.Refund, Customer: "1", Invoice: "#1002"}))
	if got := <-sent; got != "\x1b]9;Countersign: 2 new holds\a" {
		t.Errorf("out of focus, the terminal was sent %q", got)
	}
	later := a.Options
	later.Clock = func() time.Time { return time.Now().Add(270 * time.Minute) }
	overview := must(must(app.Open(later)).Gate.Overview(lead))
	var title string
	u.program.Send(screen.Then(func() tea.Cmd {
		c := u.console
		c.env.Overview = overview
		cmd := c.announce(news{Overview: overview})
		title = c.window.title
		return cmd
	}))
	if got := <-sent; got != "\x1b]9;Countersign: 2 overdue\a" || title != "2 new · 2 overdue · 2 waiting · Countersign" {
		t.Errorf("the terminal was sent %q, under the title %q", got, title)
	}
}

func TestAStoreThatVanishesIsNoLongerVerified(t *testing.T) {
	u := sit(t, demoShop(t))
	u.sees("trail verified")
	away := u.app.Data + ".away"
	must(0, os.Rename(u.app.Data, away))
	u.sees("✗ no store")
	u.seesNo("verified")
	must(0, errors.Join(os.RemoveAll(u.app.Data), os.Rename(away, u.app.Data)))
	u.sees("trail verified")
}
