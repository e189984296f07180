package chat

import (
	"slices"
	"time"

	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// transcript is a thread's messages. Each is wrapped when it first comes into sight, and a frame reads back from the
// end only as far as it shows, so its cost doesn't grow with the thread.
type transcript struct {
	entries []entry
	// turns counts the agent's messages.
	turns int
	// back is how many lines it is scrolled up from the end.
	back int
	// width, height and styles are those of the last frame.
	width, height int
	styles        *look.Styles
}

type entry struct {
	store.Message
	lines look.Block
	width int
}

func (t *transcript) last() int64 {
	if len(t.entries) == 0 {
		return 0
	}
	return t.entries[len(t.entries)-1].N
}

func (t *transcript) lastSaid() string {
	for _, e := range slices.Backward(t.entries) {
		if e.Role == store.SpeakerCustomer {
			return e.Text
		}
	}
	return ""
}

func (t *transcript) add(message store.Message) {
	t.entries = append(t.entries, entry{Message: message})
	if message.Role == store.SpeakerAgent {
		t.turns++
	}
	if t.back > 0 { // what the user is reading stays where it is
		t.back += len(t.lines(len(t.entries) - 1))
	}
}

func (t *transcript) scroll(up int) { t.back = max(t.back+up, 0) }

func (t *transcript) lines(i int) look.Block {
	e := &t.entries[i]
	if e.width != t.width {
		e.lines, e.width = draw(t.styles, e.Message, t.width), t.width
	}
	return e.lines
}

// view shows the end of the thread with tail after it, or an earlier part if it is scrolled.
func (t *transcript) view(styles *look.Styles, tail look.Block, size look.Size) look.Block {
	t.styles, t.width, t.height = styles, size.Width, size.Height
	blocks, count := []look.Block{tail}, len(tail)
	for i := len(t.entries) - 1; i >= 0 && count-t.back < size.Height; i-- {
		blocks = append(blocks, t.lines(i))
		count += len(t.lines(i))
	}
	t.back = min(t.back, max(count-size.Height, 0))
	var shown look.Block
	skip := max(count-t.back-size.Height, 0)
	for _, block := range slices.Backward(blocks) {
		from := min(skip, len(block))
		shown, skip = append(shown, block[from:min(len(block), from+size.Height-len(shown))]...), skip-from
		if len(shown) == size.Height {
			break
		}
	}
	return shown
}

// gutter is the width of the column that says who is speaking.
const gutter = 10

// draw lays out a message, with a blank line before each that opens an exchange.
func draw(styles *look.Styles, message store.Message, width int) look.Block {
	switch message.Role {
	case store.SpeakerCustomer:
		return append(look.Block{""}, look.Hang(styles.Accent.Render(look.Fit("Customer", gutter)), styles.Strong, message.Text, width)...)
	case store.SpeakerNotice:
		return drawAside(styles, view.Good, "Notice", "from the gate", message, width)
	case store.SpeakerPerson:
		return drawAside(styles, view.Held, "Support", "from a reviewer", message, width)
	default:
		return drawReply(styles, message, width)
	}
}

// drawAside sets apart what didn't come from the agent.
func drawAside(styles *look.Styles, tone view.Tone, label, source string, message store.Message, width int) look.Block {
	lines, style := look.Block{""}, styles.Tone(tone)
	for _, line := range look.Wrap(message.Text, width-gutter-2) {
		lines, label = append(lines, style.Render(look.Fit(label, gutter)+"┃ ")+line), ""
	}
	return append(lines, style.Render(look.Spaces(gutter)+"┃ ")+styles.Faint.Render(source+", "+view.Time(message.At)))
}

func drawReply(styles *look.Styles, message store.Message, width int) (lines look.Block) {
	indent := look.Spaces(gutter)
	marked := func(tone view.Tone, text string) {
		style := styles.Plain
		if tone == view.Faint {
			style = styles.Faint
		}
		lines = append(lines, look.Hang(indent+styles.Tone(tone).Render(look.Mark(tone))+" ", style, text, width)...)
	}
	for _, call := range message.Calls {
		marked(view.CallTone(call), view.Call(call))
	}
	if message.Withheld != "" {
		marked(view.Blocked, "The model's reply was withheld, since the records don't back it. The customer read:")
	}
	if message.Text != "" {
		lines = append(lines, drawSaid(styles, message, width)...)
	}
	if message.Model != "" {
		lines = append(lines, look.Hang(indent, styles.Faint, view.Byline(message, time.Duration(message.Millis)*time.Millisecond), width)...)
	}
	return lines
}
