package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// header is two lines: the tabs, then who is acting and on what. The trail's state is on the first if there is room for
// it. Each line has shorter wordings for narrower windows.
func (c *console) header() look.Block {
	width := c.size.Width - 2
	fits := func(left, right string) bool { return look.Width(left+right)+2 <= width }
	fit := func(wording func(brevity int) (left, right string)) string {
		const briefest = 4
		for brevity := 0; ; brevity++ {
			if left, right := wording(brevity); fits(left, right) || brevity == briefest {
				return " " + look.Spread(left, right, width)
			}
		}
	}
	if fits(c.tabBar(1), c.trailState(1)) {
		return look.Block{
			fit(func(brevity int) (string, string) { return c.tabBar(brevity), c.trailState(0) }),
			fit(func(brevity int) (string, string) { return c.people(min(brevity, 3)), c.modelState(min(brevity, 3)) }),
		}
	}
	var tabs string
	for brevity := 1; brevity <= 4; brevity++ {
		if tabs = strings.TrimSuffix(c.tabBar(brevity), " "); look.Width(tabs) <= c.size.Width {
			break
		}
	}
	return look.Block{look.Fit(tabs, c.size.Width), fit(func(brevity int) (string, string) {
		return c.people(min(brevity, 3)), c.modelState(min(brevity, 3)) + "  " + c.trailState(brevity)
	})}
}

// raisedDigits number the tabs where there is no room for a space after each, and still keep one tab from the next.
var raisedDigits = []rune("¹²³⁴⁵⁶⁷⁸⁹")

func (c *console) tabBar(brevity int) string {
	styles := c.env.Styles
	waiting := c.env.Overview.Holds - c.env.Overview.Returns
	var parts []string
	pad, gap := " ", ""
	if brevity > 2 {
		pad, gap = "", " "
	}
	if brevity == 0 {
		parts = append(parts, styles.Strong.Render("Countersign")+" ")
	}
	for i, t := range c.tabs {
		number, name, badge := fmt.Sprint(i+1, " "), string(t.name), ""
		if brevity > 1 {
			number = string(raisedDigits[i])
		}
		if badged, ok := t.Screen.(screen.Badged); ok && badged.Badge() != "" {
			badge = " " + badged.Badge()
		} else if t.name == screen.Holds && waiting > 0 {
			badge = fmt.Sprintf(" (%d)", waiting) + c.arrivals.badge()
		}
		if i == c.current {
			parts = append(parts, styles.Chosen(number+name+badge))
			continue
		}
		if brevity > 3 && len(name) > len(screen.Holds) {
			name = name[:3]
		}
		parts = append(parts, pad+styles.Faint.Render(number)+name+styles.Strong.Render(badge)+pad)
	}
	if gap == "" {
		return strings.Join(parts, "")
	}
	// The chosen tab has a margin of its own.
	return strings.Join(parts[:c.current], gap) + parts[c.current] + strings.Join(parts[c.current+1:], gap)
}

func (c *console) trailState(brevity int) string {
	styles, trail, subject := c.env.Styles, c.env.Trail, "trail "
	if brevity > 2 {
		subject = ""
	}
	switch {
	case c.watcher.lost != nil:
		return styles.Blocked.Bold(true).Reverse(true).Render(" ✗ no store ")
	case trail.Fault != "":
		return styles.Blocked.Bold(true).Reverse(true).Render(" ✗ " + subject + "BROKEN ")
	case trail.Err != nil:
		return styles.Held.Render("? " + subject + "unchecked")
	case trail.Checking || trail.Records == 0:
		return styles.Faint.Render("… " + subject + "checking")
	case !trail.Replayed:
		return styles.Good.Render("✓ " + subject + "signed")
	}
	return styles.Good.Render("✓ " + subject + "verified")
}

func (c *console) people(brevity int) string {
	styles, overview := c.env.Styles, c.env.Overview
	if !c.watcher.loaded {
		return styles.Faint.Render("opening the store…")
	}
	kind, persona, shift := styles.Strong.Render("LIVE"), "", ""
	if c.Showing() == screen.Training { // nothing decided there touches the open store
		kind = styles.Strong.Render("PRACTICE")
	} else if overview.Demo {
		kind, persona = styles.Strong.Render("DEMO"), styles.Faint.Render("no persona")
	}
	longest := []int{40, 20, 16, 10}[brevity]
	if playing := c.env.Playing; playing != nil {
		persona = styles.Faint.Render("as ") + look.Cut(view.Line(playing.Details.Name), longest)
	}
	if overview.ShiftClosed {
		shift = styles.Blocked.Bold(true).Render("shift closed")
	}
	reviewer := look.Cut(view.Line(string(c.env.App.Reviewer)), longest)
	if c.Showing() != screen.Training { // a drill has a role of its own
		reviewer += " " + styles.Faint.Render("("+view.Line(cmp.Or(string(overview.Role), "no role"))+")")
	}
	parts := slices.DeleteFunc([]string{kind, shift, reviewer, persona}, func(part string) bool { return part == "" })
	return strings.Join(parts, styles.Faint.Render(" · "))
}

func (c *console) modelState(brevity int) string {
	styles, model, name := c.env.Styles, c.env.Model, cmp.Or(c.env.App.Model, "model")
	if model.Agent != nil {
		name = model.Agent.Name()
	}
	name = look.Cut(view.Line(name), []int{40, 24, 18, 14}[brevity])
	switch {
	case model.Builtin() && brevity > 1:
		return name + styles.Faint.Render(", no LLM")
	case model.Builtin():
		return name + styles.Faint.Render(": not a language model")
	case model.Scripted():
		return styles.Held.Render("scripted model")
	}
	tone := map[screen.ModelState]view.Tone{
		screen.Looking: view.Faint, screen.Warming: view.Held, screen.Ready: view.Good, screen.Down: view.Blocked,
	}[model.State]
	return name + " " + styles.Tone(tone).Render("● "+string(model.State))
}
