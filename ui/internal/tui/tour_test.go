package tui

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"countersign/agent/ollamatest"
	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/demo"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/tour"
)

// presenter is a user with the guide under their console.
type presenter struct {
	*user
	tour *tour.Tour
	size look.Size
}

// untilAsked is a dwell that leaves each beat on screen until the play key is pressed.
const untilAsked = time.Hour

func present(t *testing.T, o app.Options, all bool, dwell time.Duration) *presenter {
	t.Parallel()
	o.Reviewer = lead
	stage := must(demo.Open(o))
	root := newConsole(context.Background(), stage.App(), styles(termenv.ANSI))
	p := &presenter{
		user: &user{t: t, app: stage.App(), console: root, drawn: make(chan struct{}, 1)},
		tour: tour.New(toured{root}, stage, demo.Steps(o.Shop, all), dwell),
	}
	t.Cleanup(stage.Close)
	p.start(p)
	p.sees("lee (lead)", "^g play")
	return p
}

var onBuiltin = app.Options{Model: "builtin"}

func (p *presenter) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		p.size = look.Size{Width: size.Width, Height: size.Height}
	}
	msgs, cmds := []tea.Msg{msg}, []tea.Cmd(nil)
	if keys, ok := msg.(burst); ok {
		msgs = nil
		for _, key := range keys {
			msgs = append(msgs, key)
		}
	}
	for _, msg := range msgs {
		_, cmd := p.tour.Update(msg)
		cmds = append(cmds, cmd)
	}
	return p, tea.Batch(cmds...)
}

func (p *presenter) View() string {
	frame := p.tour.View()
	if problem := flaw(frame, p.size); problem != "" {
		p.t.Errorf("%s:\n%s", problem, frame)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.frame = colours.ReplaceAllString(frame, ""); !p.console.keyboard.busy {
		p.rested = p.console.keyboard.received
	}
	select {
	case p.drawn <- struct{}{}:
	default:
	}
	return frame
}

// guides presses keys of the guide's own.
func (p *presenter) guides(names ...string) {
	for _, name := range names {
		p.program.Send(key(name))
	}
}

// playsTo presses the play key, and waits for what should follow.
func (p *presenter) playsTo(texts ...string) {
	p.t.Helper()
	p.guides("ctrl+g")
	p.sees(texts...)
}

func TestTheTourTakesOneKeyAStep(t *testing.T) {
	p := present(t, onBuiltin, false, 0)
	p.playsTo("2/5", "[card removed]", "get_invoice_detail(349) → not found")
	p.playsTo("3/5", "We have refunded $7.96", "✓ The card, the ledger and her notice all say $7.96.")
	p.playsTo("4/5", "blocked as H-17")
	p.playsTo("5/5", "scripted model", "scripted, not a real model", "Withheld: “Good news: you have been refunded $6.99.”")
	p.playsTo("The end", "SCRATCH COPY", "✗ broken", "H-16 refund $9.96", "trail verified", "builtin")
	expect(t, p.app, "H-16", store.Applied, 796)
	expect(t, p.app, "H-18", store.Held, 500_00)
	p.presses("v", "enter")
	p.sees("esc close", "Reason defective", "SCRATCH COPY")
	p.presses("esc")
	p.sees("close the copy", "✗ broken")
	p.presses("esc")
	p.seesNo("SCRATCH COPY")
	p.sees("records verified")
}

func TestTheShortTourLeavesTimeForAColdModel(t *testing.T) {
	const limit, coldModel = 150 * time.Second, 40 * time.Second
	for _, shop := range fixtures.Shops {
		total := coldModel
		for _, step := range demo.Steps(shop, false) {
			total += time.Duration(len(step.Beats)) * tour.Dwell
		}
		if total > limit {
			t.Errorf("the tour of %s would take %s", shop, total)
		}
	}
}

func TestEveryCaptionAndFindingFitsTheGuide(t *testing.T) {
	for _, shop := range fixtures.Shops {
		t.Run(string(shop), func(t *testing.T) { fitsTheGuide(t, shop) })
	}
}

func fitsTheGuide(t *testing.T, shop fixtures.Shop) {
	p := present(t, app.Options{Model: "builtin", Shop: shop}, true, untilAsked)
	for i, step := range demo.Steps(shop, true) {
		p.sees(fmt.Sprintf("%d/8 %s", i+1, step.Title), "Next: "+step.Intro)
		for n, beat := range step.Beats {
			p.playsTo(step.Title+" "+strings.Repeat("●", n+1), beat.Caption+" ✓")
			var found string
			p.inside(func() { found = p.tour.Status() })
			p.sees(found)
		}
		p.guides("f5")
	}
	p.sees("That's the tour.", "removes the store.")
	for _, size := range []look.Size{{Width: 1, Height: 1}, {Width: 60, Height: 16}, {Width: 60, Height: 17}, {Width: 250, Height: 70}} {
		p.resizes(size.Width, size.Height)
	}
	p.sees("ctrl+r reset")
}

func TestTheCardIsShownBeforeAndAfterTheEdit(t *testing.T) {
	p := present(t, onBuiltin, false, untilAsked)
	p.guides("shift+right")
	p.playsTo("held as H-16", "✓ H-16 is held")
	p.playsTo("H-16 Refund $10.24", "✓ It asks for")
	p.playsTo("H-16 Refund $7.96", "lowered from $10.24")

	p.guides("shift+left")
	p.playsTo("held as H-16", "✓ H-16 is held", "it was rebuilt")
	p.guides("ctrl+r")
	p.sees("1/5", "no persona", "Holds (12)")
}

func TestThePresenterCanTypeInTheMiddleOfAStep(t *testing.T) {
	p := present(t, onBuiltin, false, untilAsked)
	p.guides("f7", "f7", "f7")
	p.playsTo("scripted model", "✓ Withheld")
	p.says("How much have I spent in total?")
	p.sees("Paused", "You spent", "builtin, no LLM")
	p.presses("a draft")
	p.playsTo("apply_credit(500.00) → held", "scripted model", "a draft")
}

func TestTypingStopsTheStepFromMovingOn(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny:1b", Size: 1 << 30})
	p := present(t, app.Options{OllamaHost: server.URL}, false, 0)
	p.sees("tiny:1b ● ready")
	p.guides("f7")
	p.program.Send(burst{key("ctrl+g"), key("left")})
	p.sent++
	p.sees("✓ H-16 is held")
	p.presses("and another thing")
	p.sees("Paused", "and another thing")
	expect(t, p.app, "H-16", store.Held, 1024)
	p.playsTo("3/5", "We have refunded $7.96", "and another thing")
}

func TestASlowOrFailingModelCanBeSkippedAndTriedAgain(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny:1b", Size: 1 << 30})
	p := present(t, app.Options{OllamaHost: server.URL}, false, 0)
	p.sees("tiny:1b ● ready")
	server.SetMode(ollamatest.Slow)
	p.playsTo("Running…", "thinking")
	p.guides("shift+right")
	p.sees("2/5")
	p.seesNo("thinking")
	p.sees("tiny:1b ● ready")

	server.SetMode(ollamatest.Down)
	p.playsTo("✗ That didn't go as told", "2/5")
	server.SetMode(ollamatest.Healthy)
	p.playsTo("3/5", "We have refunded $7.96")
}
