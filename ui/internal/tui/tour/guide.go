package tour

import (
	"fmt"
	"slices"
	"strings"

	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

const ending = "That's the tour. Carry on in the console as you like; ctrl+c quits, and removes the store."

// guideHeight is the guide's share of the window: a rule, a finding, and a caption. A window too small for the console
// is left to say so.
func (t *Tour) guideHeight() int {
	spare := t.size.Height - t.console.Smallest().Height
	switch {
	case t.tooSmall():
		return 0
	case t.size.Width < 72:
		return min(5, spare)
	}
	return min(4, spare)
}

func (t *Tour) guide() look.Block {
	styles, width := t.console.Base().Styles, t.size.Width-2
	finding, caption := t.finding(width), look.Paragraph(styles.Strong, t.caption(), width)
	if t.status.Tone == view.Blocked {
		caption = look.Paragraph(styles.Faint, "Play tries it again.", width)
	}
	// A finding comes under the caption that it bears out, and above the words for the next step.
	body := slices.Concat(finding, caption)
	if t.playing != nil {
		body = slices.Concat(caption, finding)
	}
	lines := look.Block{t.rule()}
	for _, line := range body {
		lines = append(lines, " "+line)
	}
	return lines.Fit(look.Size{Width: t.size.Width, Height: t.guideHeight()})
}

func (t *Tour) caption() string {
	switch {
	case t.at == len(t.steps):
		return ending
	case t.playing == nil:
		return "Next: " + t.steps[t.at].Intro
	}
	return t.steps[t.at].Beats[t.playing.beat].Caption
}

func (t *Tour) finding(width int) look.Block {
	status, model := t.status, t.console.Env().Model
	if p := t.playing; p != nil && !p.shown {
		status = view.Row{Tone: view.Faint, Text: "Running…"}
		if model.State == screen.Warming {
			status.Text = "The model is warming up, which happens once."
		}
	}
	if status.Text == "" {
		return nil
	}
	return t.console.Base().Styles.Marked(status.Tone, view.Line(status.Text), width)
}

// rule parts the guide from the console, and has the step's title and the keys.
func (t *Tour) rule() string {
	styles, title := t.console.Base().Styles, "The end"
	if t.at < len(t.steps) {
		title = fmt.Sprintf("%d/%d %s", t.at+1, len(t.steps), t.steps[t.at].Title)
	}
	if p := t.playing; p != nil {
		if title += " " + beads(p.beat, len(t.steps[t.at].Beats)); p.paused {
			title = fmt.Sprintf("%d/%d Paused while you type", t.at+1, len(t.steps))
		}
	}
	short := strings.NewReplacer("ctrl+", "^", "shift+left", "⇧←", "shift+right", "⇧→")
	var hints []string
	for _, binding := range t.keys().Bindings {
		if key := binding.Keys[0]; binding.Hint != "" && t.size.Wide() {
			hints = append(hints, styles.Accent.Render(key)+" "+binding.Hint)
		} else if binding.Hint != "" {
			hints = append(hints, styles.Accent.Render(short.Replace(key))+" "+binding.Hint)
		}
	}
	keys := " " + strings.Join(hints, "  ") + " "
	left := styles.Chosen(look.Cut(title, t.size.Width-look.Width(keys)-4))
	line := func(n int) string { return styles.Accent.Render(strings.Repeat("━", max(n, 0))) }
	return line(1) + left + line(t.size.Width-look.Width(left+keys)-2) + keys + line(1)
}

// beads shows how far into its beats a step is.
func beads(beat, of int) string {
	return strings.Repeat("●", beat+1) + strings.Repeat("○", of-beat-1)
}
