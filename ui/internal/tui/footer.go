package tui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
)

// footer is a line of keys, under the latest message if there is one.
func (c *console) footer() (lines look.Block) {
	const longestMessage = 3
	width := c.size.Width - 2
	if c.message.Text != "" {
		lines = c.env.Styles.Marked(c.message.Tone, c.message.Text, width)
		lines = lines[:min(len(lines), longestMessage)]
	}
	lines = append(lines, c.hints(width))
	for i, line := range lines {
		lines[i] = " " + line
	}
	return lines
}

// hints shows as many keys as fit, in order, and always those for finding and for Help.
func (c *console) hints(width int) string {
	const gap = "  "
	keys := c.keys()
	var hints []string
	var find, help string
	for _, binding := range keys.Bindings {
		if binding.Hint == "" {
			continue
		}
		if winner, _ := keys.Find(binding.Keys[0]); winner.Hint != binding.Hint {
			continue // an earlier binding has taken its key
		}
		hint := c.hint(binding, keys.Type != nil)
		switch {
		case binding.Hint == "help":
			help = hint
		case binding.Hint == "find":
			find = hint + gap
		case hint != "":
			hints = append(hints, hint)
		}
	}
	if width >= 76 {
		help = find + help
	}
	for len(hints) > 0 && look.Width(strings.Join(hints, gap)+gap+help) > width {
		hints = hints[:len(hints)-1]
	}
	return look.Spread(strings.Join(hints, gap), help, width)
}

func (c *console) hint(binding bind.Binding, typing bool) string {
	usable := slices.IndexFunc(binding.Keys, func(key string) bool { return !typing || utf8.RuneCountInString(key) > 1 })
	if usable < 0 {
		return ""
	}
	styles, key := c.env.Styles, strings.Replace(binding.Keys[usable], "ctrl+", "^", 1)
	if binding.Disabled != "" {
		return styles.Faint.Render("(" + key + " " + binding.Hint + ")")
	}
	return styles.Accent.Render(key) + " " + binding.Hint
}
