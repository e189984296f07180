package customer

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

const mostMatches = 50

// Finder is the dialog that looks up a customer, an order or a request as the reviewer types.
type Finder struct {
	env   *screen.Env
	input *widget.Input
	list  widget.List[guard.Match]
	loads screen.Latest
	// listed is the text that the list is for. entered is set if enter came before the results of the latest.
	listed  string
	entered bool
}

// NewFinder makes the dialog.
func NewFinder(env *screen.Env) *Finder {
	words := map[guard.MatchType]string{guard.MatchCustomer: "customer", guard.MatchInvoice: "order", guard.MatchAction: "request"}
	return &Finder{
		env: env, input: widget.NewInput("name, email, order number, H-12, ticket or payment reference"),
		list: widget.List[guard.Match]{
			Columns: []widget.Column{{Width: 8}, {}, {}},
			Key:     func(m guard.Match) string { return string(m.Type) + " " + m.ID },
			Row: func(m guard.Match) []widget.Cell {
				name := m.Name
				if m.Type != guard.MatchCustomer {
					name = m.ID + " · " + name
				}
				return []widget.Cell{{Text: words[m.Type], Tone: view.Faint}, {Text: name}, {Text: m.About, Tone: view.Faint}}
			},
		},
	}
}

func (f *Finder) text() string { return strings.TrimSpace(f.input.Value()) }

// Keys implements screen.Dialog.
func (f *Finder) Keys() []bind.Map {
	return []bind.Map{{Title: "Finding", Type: f.typed, Bindings: []bind.Binding{
		{Keys: bind.Keys("enter"), Hint: "open", Help: "Open the customer's page, or the request's card", Pace: bind.Last, Do: f.open},
		{Keys: bind.Keys("down"), Hint: "next", Help: "Go to the next match", Do: func() tea.Cmd { return f.list.Move(1) }},
		{Keys: bind.Keys("up"), Help: "Go to the match before", Do: func() tea.Cmd { return f.list.Move(-1) }},
		{Keys: bind.Keys("esc"), Hint: "close", Help: "Go back", Do: bind.Run(func() { f.loads.Drop(); f.env.Close() })},
	}}}
}

func (f *Finder) typed(key tea.KeyMsg) tea.Cmd {
	was := f.text()
	f.input.Type(key)
	a, text := f.env.App, f.text()
	if text == was {
		return nil
	}
	f.entered = false
	return screen.Load(f.env, &f.loads, func(context.Context) ([]guard.Match, error) {
		if text == "" {
			return nil, nil
		}
		return a.Gate.Find(a.Reviewer, text, mostMatches)
	}, func(matches []guard.Match) tea.Cmd {
		f.list.Set(nil) // so that the best match is selected
		f.list.Set(matches)
		if f.listed, f.list.More = text, len(matches) == mostMatches; f.entered {
			return f.open()
		}
		return nil
	})
}

func (f *Finder) open() tea.Cmd {
	match, found := f.list.Selected()
	if f.entered = f.listed != f.text(); f.entered || !found {
		return nil
	}
	f.env.Close()
	switch match.Type {
	case guard.MatchAction:
		return f.env.Show(screen.Holds, store.ActionID(match.ID))
	case guard.MatchInvoice:
		return f.env.Customer(match.Customer, store.InvoiceID(match.ID))
	}
	return f.env.Customer(match.Customer, "")
}

// View implements screen.Dialog. Its height is fixed, so that the text doesn't move as matches come and go.
func (f *Finder) View(size look.Size) look.Block {
	styles, room := f.env.Styles, dialog.Room(size)
	room.Height = min(room.Height, 14)
	body := look.Block{styles.Accent.Render("› ") + f.input.View(styles, room.Width-2, true), ""}
	below := look.Size{Width: room.Width, Height: room.Height - len(body)}
	if body = append(body, f.list.View(styles, below)...); f.listed != "" && len(f.list.Items()) == 0 {
		body = append(body, styles.Empty("Nothing matches", "Try the start of a name, an email or an order number.", below)...)
	}
	pane := look.Pane{Title: styles.Strong.Render("Find"), Focused: true, Body: body, Foot: f.list.Position()}
	return styles.Pane(pane, look.Size{Width: room.Width + 4, Height: room.Height + 2})
}
