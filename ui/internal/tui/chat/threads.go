package chat

import (
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/store"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

func (s *Screen) pickThread() {
	list := widget.List[store.Thread]{
		Columns: []widget.Column{{Title: "Began with"}, {Width: 5}, {Title: "Messages", Width: 8, Right: true}, {Title: "Latest", Width: 16}},
		Key:     func(thread store.Thread) string { return string(thread.ID) },
		Row: func(thread store.Thread) []widget.Cell {
			mark := widget.Cell{}
			if s.unread(thread) {
				mark = widget.Cell{Text: "● new", Tone: view.Held}
			} else if thread.ID == s.thread {
				mark = widget.Cell{Text: "open", Tone: view.Good}
			}
			return []widget.Cell{
				{Text: thread.Title}, mark,
				{Text: strconv.FormatInt(thread.Messages, 10), Tone: view.Faint}, {Text: view.Time(thread.Updated), Tone: view.Faint},
			}
		},
	}
	list.Set(s.threads)
	s.env.Open(&dialog.Picker[store.Thread]{
		Env: s.env, Title: "Threads", List: list, Picked: func(thread store.Thread) tea.Cmd { return s.open(thread.ID) },
	})
}
