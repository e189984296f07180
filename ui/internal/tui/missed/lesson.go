package missed

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard/helppage"
	"countersign/ui/internal/answers"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// step is how far a lesson has got. The last two are only for a new topic.
type step int

const (
	rewording step = iota
	choosing
	naming
	answering
)

// lesson is the dialog that teaches one question to the help page.
type lesson struct {
	owner    *Screen
	question answers.Question
	step     step
	saving   bool

	asking, filter, heading, answer *widget.Input
	// topics ends with one that has no heading, which stands for a new topic.
	topics widget.List[helppage.Topic]
}

func newLesson(owner *Screen, question answers.Question) *lesson {
	l := &lesson{
		owner: owner, question: question,
		asking: widget.NewInput("as any customer might ask it"), filter: widget.NewInput("type to narrow the list"),
		heading: widget.NewInput("such as Gift wrapping"), answer: widget.NewInput("what the customer will read"),
	}
	l.asking.Set(question.Draft())
	return l
}

func value(in *widget.Input) string { return strings.TrimSpace(in.Value()) }

func (l *lesson) listTopics() {
	topics := slices.DeleteFunc(answers.Ranked(l.owner.page, l.asking.Value()), func(topic helppage.Topic) bool {
		return !widget.Matches(topic.Heading, l.filter.Value())
	})
	l.topics = widget.List[helppage.Topic]{
		Columns: []widget.Column{{Width: 28}, {}},
		Key:     func(topic helppage.Topic) string { return topic.Heading },
		Row: func(topic helppage.Topic) []widget.Cell {
			if topic.Heading == "" {
				return []widget.Cell{{Text: "+ A new topic", Tone: view.Good}, {}}
			}
			return []widget.Cell{{Text: topic.Heading}, {Text: topic.Answer, Tone: view.Faint}}
		},
	}
	l.topics.Set(append(topics, helppage.Topic{}))
}

// Keys implements screen.Dialog.
func (l *lesson) Keys() []bind.Map {
	next := bind.Binding{Keys: bind.Keys("enter"), Help: "Go on", Pace: bind.Alone, Disabled: l.problem(), Do: l.next}
	back := bind.Binding{Keys: bind.Keys("esc"), Hint: "back", Help: "Go back a step", Do: bind.Run(func() { l.step-- })}
	keys := bind.Map{Title: "Teaching a question"}
	switch l.step {
	case rewording:
		next.Hint, keys.Type = "choose its topic", l.asking.Type
		back.Hint, back.Do = "cancel", bind.Run(l.owner.env.Close)
	case choosing:
		next.Hint, keys.Type = "teach", l.narrow
		keys.Bindings = []bind.Binding{{Keys: bind.Keys("ctrl+n"), Hint: "new topic", Help: "Start a topic for it", Do: bind.Run(l.name)}}
	case naming:
		next.Hint, keys.Type = "write its answer", l.heading.Type
	case answering:
		next.Hint, keys.Type = "teach", l.answer.Type
	}
	keys.Bindings = append([]bind.Binding{next, back}, keys.Bindings...)
	movement := l.topics.Keys()
	movement.Off = l.step != choosing
	return []bind.Map{keys, movement}
}

func (l *lesson) narrow(key tea.KeyMsg) tea.Cmd {
	was := l.filter.Value()
	if l.filter.Type(key); l.filter.Value() != was {
		l.listTopics()
	}
	return nil
}

// problem says why the lesson can't go on yet.
func (l *lesson) problem() string {
	details := l.question.Details(l.asking.Value())
	// A figure of the lead's own, such as a price, is no detail of the customer's.
	details = slices.DeleteFunc(details, func(word string) bool {
		return !slices.ContainsFunc(l.question.Wordings, func(said string) bool { return widget.Matches(said, word) })
	})
	switch {
	case l.saving:
		return "It is being saved."
	case details != nil:
		return fmt.Sprintf("%q could say who asked: reword the question without it.", details[0])
	case value(l.asking) == "", l.step == naming && value(l.heading) == "", l.step == answering && value(l.answer) == "":
		return "Write something first, or press esc."
	}
	return ""
}

func (l *lesson) name() {
	if l.step = naming; value(l.heading) == "" {
		l.heading.Set(value(l.filter))
	}
}

func (l *lesson) next() tea.Cmd {
	switch topic, _ := l.topics.Selected(); {
	case l.step == rewording:
		l.step = choosing
		l.listTopics()
	case l.step == choosing && topic.Heading != "":
		return l.save(topic.Heading, "")
	case l.step == choosing:
		l.name()
	case l.step == naming:
		l.step = answering
	default:
		return l.save(value(l.heading), value(l.answer))
	}
	return nil
}

// save keeps the dialog open if the page refuses the lesson, so that nothing that was typed is lost.
func (l *lesson) save(heading, answer string) tea.Cmd {
	env := l.owner.env
	a, taught := env.App, answers.Lesson{Question: l.question, Asking: value(l.asking), Heading: heading, Answer: answer}
	l.saving = true
	return screen.Try(env, func() error { return answers.Teach(a.Gate, a.Reviewer, taught) }, func(err error) tea.Cmd {
		if l.saving = false; err != nil {
			env.Fail(err)
			return nil
		}
		env.CloseAll()
		env.Say(view.Good, fmt.Sprintf("Taught to “%s”. The agent knows it from its next turn.", heading))
		return l.owner.Refresh()
	})
}

// View implements screen.Dialog.
func (l *lesson) View(size look.Size) look.Block {
	styles, room := l.owner.env.Styles, dialog.Room(size)
	field := func(label string, in *widget.Input, at step) string {
		return styles.Strong.Render(look.Fit(label, look.LabelWidth)) + in.View(styles, room.Width-look.LabelWidth, l.step == at)
	}
	said := styles.Rows([]view.Row{{Label: "Asked", Text: l.question.Text, Tone: view.Faint}}, room.Width)
	body := append(append(look.Block{""}, said[:min(len(said), 3)]...), field("Reworded", l.asking, rewording), "")
	switch l.step {
	case rewording:
		body = append(body, look.Paragraph(styles.Faint,
			"This goes on the help page for good, so leave out names, addresses and order numbers.", room.Width)...)
	case choosing:
		const mostTopics = 8
		body = append(body, field("Topic", l.filter, choosing))
		body = append(body, l.topics.View(styles, look.Size{Width: room.Width, Height: min(room.Height-len(body), mostTopics)})...)
	case naming, answering:
		body = append(body, field("Heading", l.heading, naming), field("Answer", l.answer, answering))
	}
	return dialog.Box(styles, "Teach the help page", body, size)
}
