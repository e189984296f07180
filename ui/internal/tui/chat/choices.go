package chat

import (
	"slices"
	"strconv"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// pickDelay is how long a key waits alone in the input before it picks its choice. A 1 may be the start of order 1052,
// and an n of "no, the other one".
const pickDelay = 600 * time.Millisecond

// asking is the question that the agent is waiting on, or nil.
func (s *Screen) asking() *store.Asks {
	for _, e := range slices.Backward(s.log.entries) {
		if s.turn != nil || e.Role == store.SpeakerCustomer {
			break
		}
		if e.Role == store.SpeakerAgent {
			return e.Asks
		}
	}
	return nil
}

// options are the answers that one key gives.
func options(asks *store.Asks) []store.Choice {
	switch {
	case asks == nil || asks.About == store.AboutUnits:
		return nil
	case asks.About == store.AboutConfirm:
		return []store.Choice{{Key: "y", Text: "yes"}, {Key: "n", Text: "no"}}
	}
	return asks.Choices
}

// picked are the choices whose keys are in the input. It is nil if the input has anything else.
func (s *Screen) picked() (choices []store.Choice) {
	all := options(s.asking())
	for key := range strings.FieldsFuncSeq(strings.ToLower(s.input.Value()), func(r rune) bool { return r == ',' || r == ' ' }) {
		i := slices.IndexFunc(all, func(choice store.Choice) bool { return choice.Key == key })
		if i < 0 {
			return nil
		}
		choices = append(choices, all[i])
	}
	return choices
}

// typed takes a key for the input. One that answers the agent's question is sent by itself, unless more follows.
func (s *Screen) typed(key tea.KeyMsg) tea.Cmd {
	s.keystrokes++
	asks, empty := s.asking(), s.input.Value() == ""
	if asks == nil || len(key.Runes) != 1 || key.Paste {
		return s.input.Type(key)
	}
	if asks.About == store.AboutLines && s.toggle(asks, string(key.Runes)) {
		return nil
	}
	s.input.Type(key)
	count, _ := strconv.Atoi(s.input.Value())
	answers := s.picked() != nil && asks.About != store.AboutLines || asks.About == store.AboutUnits && count > 0
	if !empty || !answers {
		return nil
	}
	keystrokes, text := s.keystrokes, s.input.Value()
	return s.env.After(pickDelay, func() tea.Cmd {
		if s.keystrokes != keystrokes || s.asking() != asks || s.input.Value() != text {
			return nil
		}
		return s.send()
	})
}

// toggle adds an item's key to those in the input, or takes it out. With ten items or more, keys are typed as text.
func (s *Screen) toggle(asks *store.Asks, key string) bool {
	picked, offered := s.picked(), func(choice store.Choice) bool { return choice.Key == key }
	if picked == nil && s.input.Value() != "" || len(asks.Choices) > 9 || !slices.ContainsFunc(asks.Choices, offered) {
		return false
	}
	var keys []string
	for _, choice := range asks.Choices {
		if slices.Contains(picked, choice) != offered(choice) {
			keys = append(keys, choice.Key)
		}
	}
	s.input.Set(strings.Join(keys, ", "))
	return true
}

// stepChoice moves the key in the input to the next choice. It is false if the arrows have no choices to go through.
func (s *Screen) stepChoice(by int) bool {
	all, picked := options(s.asking()), s.picked()
	if all == nil || len(picked) != 1 && s.input.Value() != "" {
		return false
	}
	at := min(-by, 0) // so that the first step lands on an end
	if picked != nil {
		at = slices.Index(all, picked[0])
	}
	s.input.Set(all[(at+by+len(all))%len(all)].Key)
	return true
}

// outgoing is the input as it is sent: y and n are spelt out.
func (s *Screen) outgoing() string {
	if picked := s.picked(); len(picked) == 1 && s.asking().About == store.AboutConfirm {
		return picked[0].Text
	}
	return strings.TrimSpace(s.input.Value())
}

// choiceHint heads the input while a question waits: which keys answer it, or what has been picked.
func (s *Screen) choiceHint() string {
	styles, asks := s.env.Styles, s.asking()
	var texts []string
	for _, choice := range s.picked() {
		texts = append(texts, view.Line(choice.Text))
	}
	keys, does := "", " picks"
	switch all := options(asks); {
	case texts != nil:
		return styles.Strong.Render(strings.Join(texts, "; "))
	case asks != nil && asks.About == store.AboutUnits:
		keys, does = "a number", " says how many"
	case all == nil:
		return ""
	case asks.About == store.AboutConfirm:
		keys, does = "y or n", " answers"
	case len(all) == 1:
		keys = all[0].Key
	default:
		keys = all[0].Key + "–" + all[len(all)-1].Key
	}
	if asks.About == store.AboutLines {
		return styles.Accent.Render(view.Line(keys)) + styles.Faint.Render(" pick items, and ") +
			styles.Accent.Render("enter") + styles.Faint.Render(" sends them")
	}
	return styles.Accent.Render(view.Line(keys)) + styles.Faint.Render(does+", or type an answer")
}

// drawSaid lays out the agent's words, with the key of each choice that it lists picked out.
func drawSaid(styles *look.Styles, message store.Message, width int) (lines look.Block) {
	var unlisted []store.Choice
	if message.Asks != nil && message.Asks.About != store.AboutConfirm {
		unlisted = slices.Clone(options(message.Asks))
	}
	label, indent := styles.Strong.Render(look.Fit("Agent", gutter)), look.Spaces(gutter)
	item := func(key, text string) look.Block {
		return look.Hang(label+styles.Accent.Render(look.Fit(view.Line(key), 3)), styles.Plain, text, width)
	}
	for line := range strings.SplitSeq(message.Text, "\n") {
		key, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		key = strings.Trim(key, ".():")
		if i := slices.IndexFunc(unlisted, func(choice store.Choice) bool { return choice.Key == key }); i >= 0 {
			lines, unlisted = append(lines, item(key, text)...), slices.Delete(unlisted, i, i+1)
		} else {
			lines = append(lines, look.Hang(label, styles.Plain, line, width)...)
		}
		label = indent
	}
	for _, choice := range unlisted {
		lines = append(lines, item(choice.Key, choice.Text)...)
	}
	return lines
}
