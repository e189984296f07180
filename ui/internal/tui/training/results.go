package training

import (
	"cmp"
	"fmt"
	"strings"

	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

func traineeList() widget.List[drill.Progress] {
	return widget.List[drill.Progress]{
		Columns: []widget.Column{
			{Title: "Trainee"}, {Title: "Runs", Width: 11}, {Title: "Cases", Width: 5, Right: true, From: 66}, {Title: "Marks", Width: 5, Right: true},
			{Title: "Overpaid", Width: 9, Right: true}, {Title: "Refused", Width: 9, Right: true},
			{Title: "Needless", Width: 8, Right: true, From: 68}, {Title: "A card", Width: 6, Right: true, From: 74},
		},
		Key: func(p drill.Progress) string { return string(p.Trainee.Folded()) },
		Row: func(p drill.Progress) []widget.Cell {
			return []widget.Cell{
				{Text: string(p.Trainee)}, {Text: fmt.Sprint(len(p.Runs), " ", p.Trend())}, {Text: fmt.Sprint(p.Cases)}, {Text: fmt.Sprint(p.Percent, "%")},
				{Text: cmp.Or(p.Overpaid.String(), "-")}, {Text: cmp.Or(p.Refused.String(), "-")}, {Text: fmt.Sprint(p.Needless)},
				{Text: cmp.Or(p.Pace(), "-")},
			}
		},
	}
}

func (s *Screen) planned() []drill.Case {
	return s.cases(drill.Drill{Book: s.room.book, Role: s.practice.Role})
}

func (s *Screen) lobby(size look.Size) look.Block {
	styles := s.env.Styles
	setup := s.setup(size.Inner().Width)
	top, rest := size.Rows(min(len(setup)+2, size.Height-3))
	lines := styles.Pane(look.Pane{Title: styles.Strong.Render(view.Line("A drill for " + string(s.env.App.Reviewer))), Focused: true, Body: setup}, top)
	title := styles.Strong.Render("Results")
	selected, ok := s.trainees.Selected()
	if !ok {
		empty := styles.Empty("Nobody has practised yet", "Press enter to start. Progress, and how trainees compare, will show here.", rest.Inner())
		return append(lines, styles.Pane(look.Pane{Title: title, Body: empty}, rest)...)
	}
	list, below := rest, look.Size{}
	if needs := min(max(len(s.room.trainees)+3, 6), 10); rest.Height-needs >= 5 {
		list, below = rest.Rows(needs)
	}
	lines = append(lines, styles.Pane(look.Pane{
		Title: title, Aside: styles.Faint.Render("each case as last answered"),
		Body: s.trainees.View(styles, look.Size{Width: min(list.Inner().Width, 90), Height: list.Inner().Height}),
	}, list)...)
	if below.Height == 0 {
		return lines
	}
	pane := func(title, more string, text func(int) look.Block, size look.Size) look.Block {
		return styles.Pane(look.Pane{Title: styles.Strong.Render(view.Line(title)), More: more, Body: text(size.Inner().Width)}, size)
	}
	progress := "Progress of " + string(selected.Trainee)
	if !below.Wide() {
		return append(lines, pane(progress, "d", s.progress, below)...)
	}
	left, right := below.Split(0)
	return append(lines, look.Beside(pane(progress, "d", s.progress, left), pane(splitsTitle, "c", s.splits, right))...)
}

func (s *Screen) setup(width int) look.Block {
	styles, p := s.env.Styles, s.practice
	if s.room.err != nil {
		return styles.Marked(view.Blocked, s.room.err.Error(), width)
	}
	choice := func(key, label, chosen string, among ...string) string {
		line := styles.Accent.Render(key) + " " + styles.Faint.Render(look.Fit(label, look.LabelWidth-2))
		for _, option := range among {
			if option == chosen {
				line += styles.Chosen(option)
			} else {
				line += " " + option + " "
			}
		}
		return line
	}
	all, missed := drill.Drill{Book: s.room.book, Role: p.Role}.Order(nil), 0
	for _, c := range s.planned() {
		if s.room.missed[c.ID] {
			missed++
		}
	}
	whole, short := "all "+view.Count(len(all), "case"), fmt.Sprint("only ", cmp.Or(s.env.App.Practice.Count, shortDrill))
	length := choice("n", "Length", map[bool]string{true: whole, false: short}[p.Count == 0], whole, short)
	if missed > 0 {
		length += styles.Faint.Render(fmt.Sprintf(" (first, the %d you missed)", missed))
	}
	return append(look.Paragraph(styles.Plain, "Real cards from the real gate, in a throw-away store: no live money moves.", width),
		choice("m", "Shop", string(cmp.Or(s.room.book.Shop, fixtures.Music)), string(fixtures.Music), string(fixtures.Parcels)),
		choice("r", "Role", string(p.Role), string(store.RoleTrainee), string(store.RoleReviewer), string(store.RoleLead)),
		choice("s", "Policy", map[bool]string{false: "the default", true: "the shop's"}[p.ShopPolicy], "the default", "the shop's"), length)
}

// progress is the selected trainee's weak skills, and a bar for each run, the latest first.
func (s *Screen) progress(width int) look.Block {
	const bar = 20
	styles := s.env.Styles
	p, _ := s.trainees.Selected()
	lines := styles.Rows([]view.Row{{Label: "Practise", Text: cmp.Or(p.Weakest(), "nothing")}}, width)
	for i := len(p.Runs) - 1; i >= 0; i-- {
		run := p.Runs[i]
		full := run.Percent * bar / 100
		lines = append(lines, fmt.Sprintf("%s  %s%s %3d%%  %s", styles.Faint.Render(view.Time(run.At)), styles.Good.Render(strings.Repeat("█", full)),
			styles.Faint.Render(strings.Repeat("·", bar-full)), run.Percent, styles.Faint.Render(view.Count(run.Cases, "case"))))
	}
	return lines
}

func (s *Screen) showProgress() {
	p, _ := s.trainees.Selected()
	s.page("Progress of "+string(p.Trainee), s.progress)
}

const splitsTitle = "Where trainees differ"

func (s *Screen) splits(width int) (lines look.Block) {
	styles := s.env.Styles
	for _, split := range s.room.splits {
		lines = append(lines, styles.Strong.Render(view.Line(split.Case))+" "+styles.Faint.Render(view.Line("· "+split.Skill+" · as a "+string(split.Role))))
		lines = append(lines, look.Hang("  ", styles.Plain, split.Sides(), width)...)
	}
	if lines == nil {
		return look.Paragraph(styles.Faint, "No two trainees in one role have answered a case differently.", width)
	}
	return lines
}

func (s *Screen) showSplits() { s.page(splitsTitle, s.splits) }

func (s *Screen) ending(size look.Size) look.Block {
	styles := s.env.Styles
	totals := styles.Rows(s.run.Summary().Rows(), size.Inner().Width)
	if n := len(s.run.LeftOut); n > 0 {
		totals = append(totals, styles.Rows([]view.Row{{Label: "Left out", Tone: view.Held, Text: view.Count(n, "case") + ", listed below"}}, size.Inner().Width)...)
	}
	top, rest := size.Rows(min(len(totals)+2, size.Height-3))
	return append(styles.Pane(look.Pane{
		Title: styles.Strong.Render("The drill is over"), Aside: styles.Faint.Render(fmt.Sprint("seed ", s.run.Drill.Seed)), Focused: true, Body: totals,
	}, top), styles.Pane(look.Pane{Title: styles.Strong.Render("First tries"), Body: s.recap(rest.Inner().Width), More: "w"}, rest)...)
}

// recap lists the cases that were left out, and then each first try, those that lost marks first.
func (s *Screen) recap(width int) (lines look.Block) {
	styles := s.env.Styles
	for _, unfit := range s.run.LeftOut {
		lines = append(lines, styles.Marked(view.Faint, unfit.Error(), width)...)
	}
	for _, tone := range []view.Tone{view.Blocked, view.Held, view.Good} {
		for _, result := range s.run.Results {
			if !result.Retry && verdict(result.Score) == tone {
				about := styles.Tone(tone).Render(look.Mark(tone)) + " " + look.Fit(view.Line(result.Case), 12) + look.Fit(view.Line(result.Skill), 24)
				lines = append(lines, look.Spread(about+styles.Faint.Render(result.Cost()), fmt.Sprintf("%d/%d", result.Marks(), drill.FullMarks), min(width, 80)))
			}
		}
	}
	return lines
}
