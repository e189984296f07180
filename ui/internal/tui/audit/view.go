package audit

import (
	"fmt"
	"strconv"

	"countersign/guard"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

func columns() []widget.Column {
	return []widget.Column{
		{Title: "No.", Width: 3, Right: true, Whole: true}, {Title: "When", Width: 6}, {Title: "Outcome", Width: 15}, {Title: "About"},
		{Title: "By", Width: 13, From: 84},
	}
}

func (s *Screen) row(e guard.Entry) []widget.Cell {
	number := widget.Cell{Text: strconv.FormatInt(e.N, 10), Tone: view.Faint}
	if e.N == s.env.Trail.BadRecord {
		number = widget.Cell{Text: "✗ " + number.Text, Tone: view.Blocked}
	}
	at, layout := e.At.Local(), "Jan 02"
	if now := s.env.App.Gate.Now().Local(); at.YearDay() == now.YearDay() && at.Year() == now.Year() {
		layout = "15:04"
	}
	outcome, tone := view.Event(e)
	return []widget.Cell{
		number, {Text: at.Format(layout), Tone: view.Faint}, {Text: outcome, Tone: tone}, {Text: view.Summary(e)},
		{Text: string(e.Actor), Tone: view.Faint},
	}
}

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	styles := s.env.Styles
	list, detail := size.Split(size.Height * 3 / 5)
	if size.Wide() {
		list, detail = size.Columns(size.Width * 3 / 5)
	}
	room := list.Inner()
	pane := look.Pane{Title: styles.Strong.Render("Trail"), Aside: s.verdict(), Focused: true, Foot: styles.Faint.Render(s.list.Position())}
	pane.Body = append(s.fault(room.Width), s.filter.View(styles, room.Width)...)
	room.Height -= len(pane.Body)
	if s.search.indexed && s.search.words != "" {
		pane.Foot = styles.Faint.Render("text:WORD looks in every record · " + s.list.Position())
	} else if s.search.running && s.search.oldest > 0 && !s.search.indexed {
		pane.Foot = styles.Faint.Render(fmt.Sprintf("searching, %d records to go · %s", s.search.oldest-1, s.list.Position()))
	}
	if len(s.search.found) == 0 && s.search.ended {
		pane.Body = append(pane.Body, styles.Empty("No record matches", "Press esc to clear the filter.", room)...)
	} else {
		pane.Body = append(pane.Body, s.list.View(styles, room)...)
	}
	return size.Join(styles.Pane(pane, list), s.record(detail))
}

func (s *Screen) verdict() string {
	switch styles, trail := s.env.Styles, s.env.Trail; {
	case trail.Checking || trail.Records == 0 && trail.Fault == "" && trail.Err == nil:
		return styles.Faint.Render("verifying…")
	case trail.Fault != "":
		return styles.Blocked.Bold(true).Render("✗ broken")
	case trail.Err != nil:
		return styles.Held.Render("not verified")
	case !trail.Replayed:
		return styles.Good.Render("✓ signed; v checks the books")
	default:
		return styles.Good.Render("✓ " + view.Count(trail.Records, "record") + " verified")
	}
}

func (s *Screen) fault(width int) look.Block {
	trail, text := s.env.Trail, ""
	switch {
	case trail.BadRecord > 0:
		text = fmt.Sprintf("The first bad record is %d (b goes to it): %s", trail.BadRecord, trail.Fault)
	case trail.Fault != "":
		text = trail.Fault
	case trail.Err != nil:
		text = "The trail couldn't be verified (v tries again): " + trail.Err.Error()
	default:
		return nil
	}
	lines := s.env.Styles.Marked(view.Blocked, view.Line(text), width)
	return lines[:min(len(lines), 3)]
}

func (s *Screen) record(size look.Size) look.Block {
	styles, pane := s.env.Styles, look.Pane{More: "enter"}
	if e, ok := s.list.Selected(); ok {
		pane.Title, pane.Body = styles.Strong.Render(fmt.Sprint("Record ", e.N)), styles.Rows(view.Record(e), size.Inner().Width)
	}
	return styles.Pane(pane, size)
}
