// Package customer looks a customer up, and has their page: orders, requests, conversations and notes.
package customer

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// section is one of the page's lists.
type section int

const (
	orders section = iota
	requests
	threads
	notes
	sectionCount
)

// Page is one customer's.
type Page struct {
	env     *screen.Env
	place   screen.Place
	dossier guard.Dossier
	section section

	orders   widget.List[guard.Invoice]
	requests widget.List[guard.Listed]
	threads  widget.List[store.Thread]
	notes    widget.List[guard.DatedRemark]

	// request and talk are for the selected request and thread, once they have been read.
	request view.Card
	talk    []view.Row

	loads, detailLoads screen.Latest
}

// New makes the page. It is empty until Refresh has read it.
func New(env *screen.Env, place screen.Place) *Page {
	p := &Page{env: env, place: place}
	p.makeLists()
	return p
}

// Refresh implements screen.Screen.
func (p *Page) Refresh() tea.Cmd {
	a, customer := p.env.App, p.place.Customer
	read := func(context.Context) (guard.Dossier, error) { return a.Gate.Dossier(a.Reviewer, customer) }
	return screen.Load(p.env, &p.loads, read, func(d guard.Dossier) tea.Cmd {
		first := p.dossier.Customer == ""
		p.dossier, p.orders.Row = d, card.OrderList(a.Gate.Now()).Row
		p.orders.Set(d.Orders)
		p.requests.Set(d.Requests)
		p.threads.Set(d.Threads)
		p.notes.Set(d.Notes)
		if first {
			p.orders.Select(string(p.place.Order))
			p.threads.Select(string(p.place.Thread))
		}
		if first && d.Orders == nil && d.Requests != nil {
			p.section = requests
		}
		return p.loadDetail()
	})
}

func (p *Page) loadDetail() tea.Cmd {
	a, customer := p.env.App, p.dossier.Customer
	if request, ok := p.requests.Selected(); ok && p.section == requests {
		return screen.Load(p.env, &p.detailLoads, func(context.Context) (view.Card, error) {
			c, err := a.Gate.Card(a.Reviewer, request.ID)
			return view.CardOf(c, a.Gate.Now()), err
		}, func(face view.Card) tea.Cmd { p.request = face; return nil })
	}
	if thread, ok := p.threads.Selected(); ok {
		return screen.Load(p.env, &p.detailLoads, func(context.Context) ([]view.Row, error) {
			messages, err := a.Gate.Conversation(a.Reviewer, customer, thread.ID)
			return view.Messages(messages), err
		}, func(talk []view.Row) tea.Cmd { p.talk = talk; return nil })
	}
	return nil
}

// Keys implements screen.Screen.
func (p *Page) Keys() []bind.Map {
	turn := func(by section) func() tea.Cmd {
		return func() tea.Cmd {
			p.section = (p.section + by + sectionCount) % sectionCount
			return p.loadDetail()
		}
	}
	return []bind.Map{{Title: "A customer's page", Bindings: append(p.raiseKeys(), p.waitingKey(),
		bind.Binding{Keys: bind.Keys("enter"), Hint: "more", Help: "Show all of an order or conversation, or go to a request's card",
			Disabled: bind.Unless(p.list().Position() != "", "Nothing is selected."), Pace: bind.Last, Do: p.open},
		bind.Binding{Keys: bind.Keys("l right"), Hint: "lists", Help: "Show the next list: orders, requests, conversations, notes", Do: turn(1)},
		bind.Binding{Keys: bind.Keys("h left"), Help: "Show the list before", Do: turn(-1)},
		bind.Binding{Keys: bind.Keys("esc"), Hint: "back", Help: "Go back to where you were", Do: bind.Run(p.env.Leave)},
	)}, p.list().Keys()}
}

func (p *Page) open() tea.Cmd {
	switch p.section {
	case requests:
		request, _ := p.requests.Selected()
		return p.env.Show(screen.Holds, request.ID)
	case notes:
		note, _ := p.notes.Selected()
		return p.env.Show(screen.Holds, note.Action)
	case threads:
		thread, _ := p.threads.Selected()
		p.env.Open(dialog.Rows(p.env, fmt.Sprintf("%s, with %s", thread.ID, p.dossier.Name), p.talk))
	default:
		face := p.orderCard()
		p.env.Open(&dialog.Pager{Env: p.env, Title: face.Title, Text: func(width int) look.Block { return card.Text(p.env.Styles, face, width) }})
	}
	return nil
}

func (p *Page) orderCard() view.Card {
	order, _ := p.orders.Selected()
	return view.OrderCard(order, p.env.App.Gate.Now())
}
