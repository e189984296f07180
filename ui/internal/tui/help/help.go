// Package help lists the keys, on screen and for the docs, from the bindings themselves.
package help

import (
	"fmt"
	"slices"
	"strings"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
)

// First is the ten keys that a new reviewer needs. They belong to other modes, and do nothing here.
func First() bind.Map {
	first := bind.Map{Title: "The ten keys that matter", Off: true}
	for _, key := range [][2]string{
		{"3", "Go to Holds, the queue of requests that wait for you"},
		{"j k", "Move down and up it; the card below follows"},
		{"a", "Approve the card; y confirms"},
		{"e", "Approve part of it: fewer units, or a lower amount"},
		{"r", "Reject it; a reason's number confirms"},
		{"u", "Take a decision back, within five seconds"},
		{"t", "Read the conversation"},
		{"v", "See the customer's orders, and raise a request"},
		{"ctrl+f", "Find a customer, order or request, from any screen"},
		{"h l", "Turn to the other lists: returns, handoffs, payouts"},
	} {
		first.Bindings = append(first.Bindings, bind.Binding{Keys: bind.Keys(key[0]), Help: key[1]})
	}
	return first
}

// New is the Help dialog. It lists the modes in the order given.
func New(env *screen.Env, modes []bind.Map) screen.Dialog {
	const keysWidth = 21
	styles := env.Styles
	return &dialog.Pager{Env: env, Title: "Help", Text: func(width int) (lines look.Block) {
		for _, mode := range distinct(modes) {
			lines = append(lines, "", styles.Strong.Render(mode.Title))
			for _, binding := range mode.Bindings {
				keys := styles.Accent.Render(look.Fit("  "+strings.Join(binding.Keys, " "), keysWidth))
				lines = append(lines, look.Hang(keys, styles.Plain, binding.Help, width)...)
			}
		}
		return lines[1:]
	}}
}

// Markdown is a table of keys for each mode.
func Markdown(modes []bind.Map) string {
	var page strings.Builder
	for _, mode := range distinct(modes) {
		fmt.Fprintf(&page, "\n## %s\n\n| Key | Does |\n|---|---|\n", mode.Title)
		for _, binding := range mode.Bindings {
			fmt.Fprintf(&page, "| `%s` | %s |\n", strings.Join(binding.Keys, "` `"), binding.Help)
		}
	}
	return page.String()
}

// distinct keeps the first of the modes that share a title, as those of widgets do, and drops those with none.
func distinct(modes []bind.Map) (kept []bind.Map) {
	for _, mode := range modes {
		if mode.Title != "" && !slices.ContainsFunc(kept, func(m bind.Map) bool { return m.Title == mode.Title }) {
			kept = append(kept, mode)
		}
	}
	return kept
}
