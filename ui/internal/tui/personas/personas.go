// Package personas is the screen for picking a customer to chat as.
package personas

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Screen lists the shop's customers.
type Screen struct {
	env    *screen.Env
	filter *widget.Filter
	list   widget.List[store.Persona]
	limit  int
	// listed is the filter that the list was loaded for, and nil before the first load.
	listed *string
	// playWhenListed is set if enter came before the filter's results.
	playWhenListed bool
	account        guard.Account

	listLoads, accountLoads screen.Latest
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{env: env, limit: screen.PageSize}
	s.filter = widget.NewFilter("name, country, email or id", func() tea.Cmd {
		s.limit, s.playWhenListed = screen.PageSize, false
		s.listLoads.Drop()
		return s.Refresh()
	})
	s.list = widget.List[store.Persona]{
		Columns: columns(), Row: s.row, Key: func(p store.Persona) string { return string(p.ID) }, Moved: s.moved,
	}
	return s
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	gate, query, limit := s.env.App.Gate, s.filter.Value(), s.limit
	read := func(ctx context.Context) (screen.Page[store.Persona], error) {
		matching := func(yield func(store.Persona, error) bool) {
			for p, err := range gate.Customers() {
				text := fmt.Sprintln(p.ID, p.Details.Name, p.Details.Country, p.Details.Email)
				if ctx.Err() != nil || (err != nil || widget.Matches(text, query)) && !yield(p, err) {
					return
				}
			}
		}
		return screen.Take(matching, func(found []store.Persona) bool { return len(found) == limit })
	}
	return screen.Load(s.env, &s.listLoads, read, func(page screen.Page[store.Persona]) tea.Cmd {
		if s.listed != nil && *s.listed != query && query != "" {
			s.list.Set(nil) // so that the first match is selected
		}
		s.list.Set(page.Items)
		if s.list.More, s.listed = page.More, &query; s.playWhenListed {
			return tea.Batch(s.loadAccount(), s.play())
		}
		return s.loadAccount()
	})
}

func (s *Screen) moved() tea.Cmd {
	if s.list.NearEnd() && s.limit == len(s.list.Items()) {
		s.limit += screen.PageSize
		return s.Refresh()
	}
	return s.loadAccount()
}

func (s *Screen) loadAccount() tea.Cmd {
	persona, ok := s.list.Selected()
	if !ok {
		return nil
	}
	gate := s.env.App.Gate
	return screen.Load(s.env, &s.accountLoads, func(context.Context) (guard.Account, error) {
		reader, err := gate.Lookup(persona.ID)
		if err != nil {
			return guard.Account{}, err
		}
		return reader.Account()
	}, func(account guard.Account) tea.Cmd { s.account = account; return nil })
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	play := bind.Binding{Keys: bind.Keys("enter"), Hint: "chat as them", Help: "Chat as this customer", Pace: bind.Last, Do: s.play}
	rebuild := bind.Binding{
		Keys: bind.Keys("R"), Hint: "rebuild demo", Help: "Rebuild a DEMO store as it was at first", Pace: bind.Last, Do: s.askToRebuild,
	}
	if !s.env.Overview.Demo {
		rebuild.Hint, rebuild.Disabled = "", guard.ErrNotDemo.Error()
	}
	return []bind.Map{{Title: "Personas", Bindings: []bind.Binding{play, rebuild}}, s.list.Keys(), s.filter.Keys()}
}

func (s *Screen) play() tea.Cmd {
	if s.playWhenListed = s.listed == nil || *s.listed != s.filter.Value(); s.playWhenListed {
		return nil
	}
	a := s.env.App
	persona, ok := s.list.Selected()
	if !ok {
		s.env.Say(view.Held, "There is no customer to chat as.")
		return nil
	}
	play := func(context.Context) (*guard.Session, error) { return a.Gate.Play(a.Reviewer, persona.ID) }
	return screen.Do(s.env, play, func(session *guard.Session, err error) tea.Cmd {
		if err != nil {
			s.env.Fail(err)
			return nil
		}
		s.env.Playing = &screen.Playing{Persona: persona, Session: session}
		if s.env.Showing() != screen.Personas {
			return s.env.Sync()
		}
		return tea.Batch(s.filter.Set(""), s.env.Show(screen.Chat, ""))
	})
}

func (s *Screen) askToRebuild() tea.Cmd {
	a := s.env.App
	s.env.Open(&dialog.Confirm{Env: s.env, Title: "Rebuild the DEMO store?", Verb: "rebuild", Rows: []view.Row{
		{Label: "Lost", Tone: view.Held, Text: "every chat, decision and change made in it, for every console that has it open"},
		{Label: "Store", Text: store.Where(a.Data)},
	}, Yes: func() tea.Cmd {
		s.env.Say(view.Faint, "Rebuilding the store…")
		return screen.Try(s.env, a.ResetDemo, func(err error) tea.Cmd {
			if err != nil {
				s.env.Fail(err)
			}
			return s.env.Sync()
		})
	}})
	return nil
}
