// Package missed is the screen of questions that got no answer, where a lead teaches them to the help page.
package missed

import (
	"cmp"
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/answers"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Screen lists the questions, the commonest first.
type Screen struct {
	env       *screen.Env
	questions widget.List[answers.Question]
	page      helppage.Page
	loaded    bool
	loads     screen.Latest
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	return &Screen{env: env, questions: widget.List[answers.Question]{
		Columns: []widget.Column{{Title: "Asked", Width: 5, Right: true}, {Title: "Question"}},
		Key:     func(q answers.Question) string { return q.Text },
		Row: func(q answers.Question) []widget.Cell {
			return []widget.Cell{{Text: fmt.Sprint(len(q.Misses), "×"), Tone: view.Faint}, {Text: q.Text}}
		},
	}}
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	type state struct {
		questions []answers.Question
		page      helppage.Page
	}
	gate := s.env.App.Gate
	return screen.Load(s.env, &s.loads, func(ctx context.Context) (now state, err error) {
		if now.page, err = answers.Page(gate); err != nil {
			return now, err
		}
		now.questions, err = answers.Missed(ctx, gate)
		return now, err
	}, func(now state) tea.Cmd {
		s.page, s.loaded = now.page, true
		s.questions.Set(now.questions)
		return nil
	})
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	question, ok := s.questions.Selected()
	// This only saves asking a question whose answer the gate would refuse.
	barred := cmp.Or(bind.Unless(ok, "Nothing has gone unanswered."),
		bind.Unless(s.env.Overview.Role == store.RoleLead, "Only a lead can change the help page."))
	return []bind.Map{{Title: "Missed questions", Bindings: []bind.Binding{
		{Keys: bind.Keys("enter t"), Hint: "teach", Help: "Reword the question, and add it to a topic of the help page",
			Disabled: barred, Pace: bind.Last, Do: bind.Run(func() { s.env.Open(newLesson(s, question)) })},
		{Keys: bind.Keys("d"), Hint: "dismiss", Help: "Take it off the list, and teach nothing",
			Disabled: barred, Pace: bind.Last, Do: bind.Run(func() { s.askToDismiss(question) })},
		{Keys: bind.Keys("v"), Hint: "help page", Help: "Read the help page's topics", Do: bind.Run(s.showPage),
			Disabled: bind.Unless(s.page.Topics != nil, "There is no help page yet: teach a question, or run `console answers apply FILE`.")},
	}}, s.questions.Keys()}
}

func (s *Screen) askToDismiss(q answers.Question) {
	s.env.Open(&dialog.Confirm{
		Env: s.env, Title: "Dismiss this question?", Verb: "dismiss", Rows: []view.Row{{Label: "Asked", Text: q.Text}},
		Yes: func() tea.Cmd {
			a := s.env.App
			return screen.Try(s.env, func() error { return a.Gate.Dismiss(a.Reviewer, q.Misses) }, func(err error) tea.Cmd {
				if err != nil {
					s.env.Fail(err)
				}
				return s.Refresh()
			})
		},
	})
}

func (s *Screen) showPage() {
	styles, topics := s.env.Styles, s.page.Topics
	s.env.Open(&dialog.Pager{Env: s.env, Title: "Help page, " + view.Count(len(topics), "topic"), Text: func(width int) (lines look.Block) {
		for _, topic := range topics {
			lines = append(lines, look.Paragraph(styles.Strong, topic.Heading, width)...)
			for _, phrase := range topic.Phrases {
				lines = append(lines, look.Hang(styles.Faint.Render("> "), styles.Faint, phrase, width)...)
			}
			lines = append(append(lines, look.Paragraph(styles.Plain, topic.Answer, width)...), "")
		}
		return lines
	}})
}

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	styles := s.env.Styles
	pane := look.Pane{Title: styles.Strong.Render("Questions that got no answer"), Focused: true}
	question, ok := s.questions.Selected()
	if !ok {
		if s.loaded {
			pane.Body = styles.Empty("Nothing has gone unanswered",
				"When the agent can't answer a customer, the question shows here, and a lead can teach it to the help page.", size.Inner())
		}
		return styles.Pane(pane, size)
	}
	list, detail := size.Split(size.Height / 2)
	pane.Foot, pane.Body = s.questions.Position(), s.questions.View(styles, list.Inner())
	return size.Join(styles.Pane(pane, list), styles.Pane(s.detail(question, detail.Inner()), detail))
}

func (s *Screen) detail(q answers.Question, size look.Size) look.Pane {
	styles := s.env.Styles
	pane := look.Pane{
		Title: styles.Strong.Render(fmt.Sprintf("Asked %s, by %s", view.Count(len(q.Misses), "time"), view.Count(q.Customers(), "customer"))),
		Aside: styles.Faint.Render("last " + view.Time(q.Misses[0].At)),
	}
	for i, wording := range q.Wordings {
		if len(pane.Body) >= size.Height {
			pane.Foot = view.Count(len(q.Wordings)-i, "more wording")
			break
		}
		pane.Body = append(pane.Body, look.Hang(styles.Faint.Render("› "), styles.Plain, wording, size.Width)...)
	}
	return pane
}
