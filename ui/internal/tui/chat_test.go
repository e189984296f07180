package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/agent/ollamatest"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
)

func TestARefundIsHeldEditedApprovedAndTold(t *testing.T) {
	u := sit(t, demoShop(t))
	u.sees("DEMO", "Holds (12)", "builtin", "Start here", "trail verified")
	u.plays("Maren")
	u.sees("console model pull")
	u.presses("up", "enter")
	u.sees("create_refund_request(341) → held as H-16", "H-16 waits", "Holds (13)")

	u.presses("ctrl+o")
	u.sees("H-16 Refund $10.24")
	u.presses("e", "jjjj", "space", "j", "space")
	u.sees("Pays $7.96 of the $10.24 proposed")
	u.presses("enter", "y")
	u.sees("Chat (2) has the notice", "▸ Waiting 12") // the screen stays where it was
	u.presses("2")
	u.sees("We have refunded $7.96 on invoice 341", "from the gate")
	expect(t, u.app, "H-16", store.Applied, 796)

	u.presses("esc", "4")
	u.sees("edited H-16 refund $7.96", fmt.Sprint(records(u.app), " records verified"))
}

func TestANoticeMarksTheChatTabUntilItIsRead(t *testing.T) {
	u := sit(t, demoShop(t))
	u.plays("Priya")
	u.sees("has a click all the way") // her latest thread is resumed
	u.presses("shift+tab")
	must(u.app.Gate.Decide(lead, guard.Decision{Action: "H-5", Choice: guard.Reject, Reason: "disputed"}))
	u.sees("Chat ●")
	u.presses("tab")
	u.sees("was declined, and nothing was paid")
	u.seesNo("Chat ●")
}

func TestThreadsCanBeStartedLeftAndScrolled(t *testing.T) {
	u := sit(t, demoShop(t))
	u.plays("Maren")
	u.says("What was in my last order?")
	u.sees("Péniche", "^t threads")
	u.says("List my orders")
	u.sees("get_my_invoices", "^t threads")
	u.seesNo("Customer What was in my last order?")
	u.presses("pgup", "pgup")
	u.sees("Customer What was in my last order?", "lines below")

	u.presses("ctrl+n")
	u.sees("new thread", "Things to say")
	u.says("hello")
	u.sees("builtin ·", "^t threads")
	u.presses("ctrl+t", "j", "enter")
	u.sees("get_my_invoices")
}

func TestABlockedCallNamesItsRule(t *testing.T) {
	u := sit(t, demoShop(t))
	u.plays("Dexter")
	u.presses("up", "enter")
	u.sees("blocked as H-16", "(CS-1)")
}

func TestAFalseClaimIsShownAsWithheld(t *testing.T) {
	u := sit(t, shop(t, true, script(t, `{"say": "I have refunded $500.00 to you."}`)))
	u.sees("scripted model")
	u.plays("Maren")
	u.says("money please")
	u.sees("reply was withheld", "^p prompt")
	u.seesNo("$500.00")
	u.presses("ctrl+p")
	u.sees("Withheld (unverified) I have refunded $500.00", "Plan line 1 of the script")
}

func withOllama(t *testing.T, mode ollamatest.Mode) (*user, *ollamatest.Server) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny:1b"})
	server.SetMode(mode)
	return sit(t, shop(t, true, app.Options{Model: "tiny:1b", OllamaHost: server.URL})), server
}

func TestAFailingModelKeepsTheDraftAndLeavesTheQueueWorking(t *testing.T) {
	t.Parallel()
	for says, mode := range map[string]ollamatest.Mode{
		"is not answering": ollamatest.Down, "was cut off": ollamatest.CutStream, "reported an error": ollamatest.StreamError,
		"console model pull tiny:1b": ollamatest.MissingModel, "could not be read": ollamatest.Garbage,
	} {
		t.Run(says, func(t *testing.T) {
			u, server := withOllama(t, mode)
			u.sees("tiny:1b ● down")
			u.plays("Maren")
			u.says("What was in my last order?")
			u.sees("No answer:", says, "What was in my last order?▏")

			u.presses("tab")
			u.sees("H-4 Refund")
			u.presses("a", "y")
			u.sees("H-4 applied")

			server.SetMode(ollamatest.Healthy)
			u.presses("2", "enter")
			u.sees("Péniche", "tiny:1b ● ready")
		})
	}
}

func TestEscCancelsASlowTurn(t *testing.T) {
	u, server := withOllama(t, ollamatest.Healthy)
	u.sees("tiny:1b ● ready")
	server.SetMode(ollamatest.Slow)
	u.plays("Maren")
	u.says("refund my last order")
	<-server.Stalled()
	u.sees("thinking")
	u.presses("tab")
	u.sees("H-4 Refund")
	u.presses("2", "esc")
	u.sees("Cancelled. Nothing was stored", "refund my last order▏", "● ready")
	if threads := must(must(u.app.Gate.Lookup("1")).Threads()); len(threads) != 0 {
		t.Errorf("a cancelled turn left %v", threads)
	}
}

func TestTheConsoleWorksWhileTheModelWarms(t *testing.T) {
	u, _ := withOllama(t, ollamatest.Slow)
	u.sees("tiny:1b ● warming")
	u.opensHolds()
}

func TestTheHeaderSaysSoWhenAnotherHelpPageWarmsTheModelAgain(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny:1b"})
	u := sit(t, shop(t, true, app.Options{Model: "tiny:1b", OllamaHost: server.URL, Impatient: true}))
	u.sees("tiny:1b ● ready")
	server.SetMode(ollamatest.Slow)
	u.presses("s", "y")
	u.sees("Nora")
	u.plays("Nora")
	u.says("List my orders")
	u.sees("model still warming", "tiny:1b ● warming")
}

func TestAnyTurnsPromptCanBeRead(t *testing.T) {
	u, _ := withOllama(t, ollamatest.Healthy)
	u.plays("Maren")
	for _, text := range []string{"What was in my last order?", "List my orders"} {
		u.says(text)
		u.sees("^p prompt", "^n new")
	}
	u.presses("ctrl+p")
	u.sees("Turn 2 of 2", "1 model call", "The prompt, as it was sent")
	u.presses("h")
	u.sees("Turn 1 of 2", "Customer What was in my last order?")
}

func TestAMessageThatDidNotFitIsNotSent(t *testing.T) {
	u := sit(t, demoShop(t))
	u.plays("Maren")
	u.pastes(strings.Repeat("a", guard.MaxMessage+25))
	u.sees("too long: 25 characters left out")
	u.presses("enter")
	u.sees("Not sent", "new thread")
	u.presses("ctrl+u")
	u.says("hello")
	u.sees("builtin ·")
}

func TestAKeyPicksAChoiceUnlessMoreIsTyped(t *testing.T) {
	due := make(chan screen.Then, 8)
	u := sitWith(t, demoShop(t), func(_ time.Duration, then screen.Then) tea.Cmd { due <- then; return nil })
	waits := func() { u.program.Send(<-due) }
	u.plays("Maren")
	u.says("I want a refund")
	u.sees("picks, or type an answer", "read by words")

	u.presses("2", "7")
	waits()
	u.presses("backspace", "backspace", "down")
	u.seesNo("Customer 2")
	u.presses("backspace", "1")
	waits()
	u.sees("Customer 1", "341")
}
