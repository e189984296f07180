package chat

import (
	"slices"

	"countersign/guard"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// suggestions are the persona's own, or for an imported customer some that suit anyone.
func (s *Screen) suggestions() []string {
	if prompts := s.playing.Details.Prompts; len(prompts) > 0 {
		return prompts
	}
	return []string{
		"I'd like a refund for my last order", "What was in my last order?", "How much have I spent in total?", "Recommend me something",
	}
}

// suggest steps through the suggestions and an empty input. It never replaces what the user has written.
func (s *Screen) suggest(by int) {
	choices := []string{""}
	for _, prompt := range s.suggestions() {
		choices = append(choices, guard.Redact(view.Line(prompt)))
	}
	at := slices.Index(choices, s.input.Value())
	if at < 0 {
		s.env.Say(view.Faint, "Clear the input (ctrl+u) to take a suggestion.")
		return
	}
	if at == 0 && by > 0 { // go on from the one that was last sent
		at = max(slices.Index(choices, s.log.lastSaid()), 0) % (len(choices) - 1)
	}
	s.input.Set(choices[(at+by+len(choices))%len(choices)])
}

func (s *Screen) suggestionList(width int) look.Block {
	styles := s.env.Styles
	lines := look.Block{styles.Strong.Render("Things to say") + styles.Faint.Render("  ↑ takes one")}
	for _, prompt := range s.suggestions() {
		prompt = guard.Redact(view.Line(prompt))
		mark, style := styles.Faint.Render("› "), styles.Plain
		if prompt == s.input.Value() {
			mark, style = styles.Accent.Render("▌ "), styles.Strong
		}
		lines = append(lines, look.Hang(mark, style, prompt, width)...)
	}
	return lines
}
