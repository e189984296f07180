package widget

import (
	"strings"

	"countersign/ui/internal/tui/look"
)

// Sections names as many of a screen's lists as fit, around the one in view.
func Sections(styles *look.Styles, names []string, current, width int) string {
	styled := make([]string, len(names))
	for i, name := range names {
		if styled[i] = styles.Faint.Render(name); i == current {
			styled[i] = styles.Accent.Render("▸ " + name)
		}
	}
	for from, to := 0, len(names); ; {
		bar := strings.Join(styled[from:to], styles.Faint.Render(" · "))
		if from > 0 {
			bar = styles.Faint.Render("‹ ") + bar
		}
		if to < len(names) {
			bar += styles.Faint.Render(" ›")
		}
		switch {
		case look.Width(bar) <= width || to-from == 1:
			return bar
		case to-1-current >= current-from:
			to--
		default:
			from++
		}
	}
}
