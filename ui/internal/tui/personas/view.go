package personas

import (
	"cmp"
	"strings"

	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

func columns() []widget.Column {
	return []widget.Column{{Title: "Name", Width: 22}, {Title: "About"}}
}

func (s *Screen) row(p store.Persona) []widget.Cell {
	about := widget.Cell{Text: p.Details.Story, Tone: view.Faint}
	if playing := s.env.Playing; playing != nil && playing.ID == p.ID {
		about = widget.Cell{Text: "● playing now", Tone: view.Good}
	} else if about.Text == "" {
		about.Text = strings.Trim(p.Details.Email+" · "+p.Details.Country, " ·")
	}
	return []widget.Cell{{Text: cmp.Or(p.Details.Name, p.Details.Email, "customer "+string(p.ID))}, about}
}

// shops offers the demo shops, with the one that the store holds chosen.
func (s *Screen) shops() string {
	if s.shop == "" {
		return ""
	}
	styles := s.env.Styles
	line := styles.Accent.Render("s") + styles.Faint.Render(" shop:")
	for _, shop := range fixtures.Shops {
		if shop == s.shop {
			line += " " + styles.Chosen(string(shop))
		} else {
			line += " " + string(shop)
		}
	}
	return line
}

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	styles := s.env.Styles
	pane := look.Pane{Title: styles.Strong.Render("Pick a customer to chat as"), Focused: true, Foot: styles.Faint.Render(s.list.Position())}
	pane.Aside, pane.Body = s.shops(), s.filter.View(styles, size.Inner().Width)
	if len(s.list.Items()) == 0 {
		pane.Body = append(pane.Body, s.empty(size.Inner())...)
		return styles.Pane(pane, size)
	}
	list, detail := size.Split(max(size.Height-10, size.Height/2))
	room := list.Inner()
	room.Height -= len(pane.Body)
	pane.Body = append(s.filter.View(styles, room.Width), s.list.View(styles, room)...)
	return size.Join(styles.Pane(pane, list), s.detail(detail, size.Wide()))
}

func (s *Screen) empty(size look.Size) look.Block {
	switch {
	case s.listed == nil:
		return nil
	case *s.listed != "":
		return s.env.Styles.Empty("No customer matches", "Press esc to clear the filter.", size)
	}
	return s.env.Styles.Empty("This store has no customers yet",
		"Load yours with `console import FILE`, and they will appear here.\nTo try the demo shop: `console init --demo --data DIR`.", size)
}

func (s *Screen) detail(size look.Size, roomy bool) look.Block {
	styles, width, details := s.env.Styles, size.Inner().Width, s.account.Details
	pane := look.Pane{Title: styles.Strong.Render(view.Line(details.Name)), Aside: styles.Faint.Render(view.Line(details.Email))}
	if s.account.ID == "" {
		return styles.Pane(pane, size)
	}
	if details.Story != "" {
		pane.Body = append(look.Paragraph(styles.Plain, details.Story, width), "")
	}
	id := view.Row{Label: "Id", Tone: view.Faint, Text: string(s.account.ID)}
	pane.Body = append(pane.Body, styles.Rows(append(widget.Account(s.account), id), width)...)
	if roomy && len(details.Prompts) > 0 {
		pane.Body = append(pane.Body, "", styles.Strong.Render("Things to say"))
		for _, prompt := range details.Prompts {
			pane.Body = append(pane.Body, look.Hang(styles.Faint.Render("› "), styles.Plain, prompt, width)...)
		}
	}
	return styles.Pane(pane, size)
}
