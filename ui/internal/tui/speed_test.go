package tui

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
)

// driver runs a console with no terminal, so that the time of a key is that of Update and View alone.
type driver struct {
	*console
	b       *testing.B
	results chan tea.Msg
}

func drive(b *testing.B, dir string) driver {
	a := must(app.Open(app.Options{Data: dir, Reviewer: lead, Model: "builtin"}))
	d := driver{newConsole(b.Context(), a, styles(termenv.ANSI)), b, make(chan tea.Msg, 100)}
	b.Cleanup(func() { d.stop() })
	d.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	d.start(d.Init())
	d.until("✓")
	return d
}

func (d driver) start(cmd tea.Cmd) {
	if cmd != nil {
		go func() { d.results <- cmd() }()
	}
}

func (d driver) handle(msg tea.Msg) time.Duration {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			d.start(cmd)
		}
		return 0
	}
	start := time.Now()
	_, cmd := d.Update(msg)
	d.View()
	defer d.start(cmd)
	return time.Since(start)
}

func (d driver) until(text string) {
	for patience := time.After(2 * time.Minute); !strings.Contains(colours.ReplaceAllString(d.View(), ""), text); {
		select {
		case msg := <-d.results:
			d.handle(msg)
		case <-patience:
			d.b.Fatalf("%q never showed:\n%s", text, d.View())
		}
	}
}

// press times a key, and then lets the keyboard come to rest.
func (d driver) press(name string) time.Duration {
	took := d.handle(key(name))
	for d.keyboard.busy {
		d.handle(<-d.results)
	}
	return took
}

func (d driver) median(keys ...string) float64 {
	var times []time.Duration
	for i := range 41 {
		times = append(times, d.press(keys[i%len(keys)]))
	}
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}

func bigStore(b *testing.B) string {
	dir := os.Getenv("CONSOLE_BENCH_STORE")
	if b.ReportMetric(0, "ns/op"); dir == "" {
		b.Skip("run it with make bench")
	}
	return dir
}

func BenchmarkKeyPress(b *testing.B) {
	demo := must(app.Init(app.Options{Data: b.TempDir(), Reviewer: lead}, true, false)).Data
	for name, dir := range map[string]string{"big": bigStore(b), "demo": demo} {
		d := drive(b, dir)
		for i, t := range d.tabs {
			keys := []string{"down", "down", "up"}
			switch t.name {
			case screen.Chat:
				d.press("enter")
				d.until("^n new")
				keys = []string{"a", "backspace"}
			case "Reports":
				d.start(d.Show(t.name, ""))
				d.until("Refunds")
			default:
				d.start(d.Show(d.tabs[i].name, ""))
			}
			b.ReportMetric(d.median(keys...), string(t.name)+"-"+name+"-ms")
		}
	}
}

// The word is in the trail's first record alone, so the search reads every one.
func BenchmarkKeyPressDuringASearch(b *testing.B) {
	d := drive(b, bigStore(b))
	d.start(d.Show(screen.Audit, ""))
	start := time.Now()
	for _, name := range []string{"/", "outcome:store_created", "enter"} {
		d.press(name)
	}
	b.ReportMetric(d.median("down", "up"), "key-ms")
	d.until("Record 1")
	b.ReportMetric(time.Since(start).Seconds(), "search-s")
}

// Each is timed from its last key until the list has rows and is reading the rest, and then until it has read them all.
func BenchmarkQueueFirstRows(b *testing.B) {
	const reading = "reading the rest"
	for name, keys := range map[string][]string{"filtered": {"/", "kind:refund"}, "sorted": {"S", "down", "enter"}} {
		d, last := drive(b, bigStore(b)), len(keys)-1
		d.start(d.Show(screen.Holds, ""))
		d.until("left after this")
		for _, name := range keys[:last] {
			d.press(name)
		}
		start := time.Now()
		d.handle(key(keys[last]))
		d.until(reading)
		b.ReportMetric(time.Since(start).Seconds()*1000, name+"-first-ms")
		for strings.Contains(d.View(), reading) {
			d.handle(<-d.results)
		}
		b.ReportMetric(time.Since(start).Seconds()*1000, name+"-whole-ms")
	}
}
