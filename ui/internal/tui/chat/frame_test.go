package chat

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"

	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
)

var window = look.Size{Width: 140, Height: 40}

func chatOf(messages int) *Screen {
	s := New(&screen.Env{Styles: look.NewStyles(lipgloss.NewRenderer(io.Discard)), Model: &screen.Model{}})
	s.playing, s.thread, s.resumed = &screen.Playing{}, "C-1", true
	for n := range messages {
		role := []store.Speaker{store.SpeakerCustomer, store.SpeakerAgent}[n%2]
		s.log.add(store.Message{N: int64(n + 1), Role: role, Text: strings.Repeat("The episodes won't play. ", 8)})
	}
	return s
}

func TestAFrameCostsTheSameHoweverLongTheChat(t *testing.T) {
	cost := func(s *Screen) float64 { return testing.AllocsPerRun(5, func() { s.View(window) }) }
	if short, long := cost(chatOf(100)), cost(chatOf(10_000)); long > short*1.1 {
		t.Errorf("a frame makes %.0f allocations with 100 messages, and %.0f with 10,000", short, long)
	}
}

func TestANewMessageLeavesAScrolledChatWhereItIs(t *testing.T) {
	s := chatOf(100)
	s.log.scroll(7)
	before := s.View(window)[1:30]
	s.log.add(store.Message{N: 101, Role: store.SpeakerNotice, Text: "Approved."})
	if after := s.View(window)[1:30]; strings.Join(after, "\n") != strings.Join(before, "\n") {
		t.Errorf("it moved:\n%s", strings.Join(after, "\n"))
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, messages := range []int{100, 10_000} {
		b.Run(fmt.Sprint(messages, " messages"), func(b *testing.B) {
			s := chatOf(messages)
			for b.Loop() {
				s.View(window)
			}
		})
	}
}

func TestAReviewersWordsAreNotShownAsTheAgents(t *testing.T) {
	s := chatOf(0)
	s.log.add(store.Message{N: 1, Role: store.SpeakerPerson, Text: "Which track?"})
	if frame := strings.Join(s.View(window), "\n"); !strings.Contains(frame, "from a reviewer") || strings.Contains(frame, "Agent") {
		t.Errorf("got:\n%s", frame)
	}
}
