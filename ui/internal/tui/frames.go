package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	// frameTime is short enough for keys to feel immediate. The renderer wakes for each frame, even when nothing changes.
	frameTime = 33 * time.Millisecond
	// remoteFrameTime is shorter, since a remote console also waits for the database and the network.
	remoteFrameTime = 20 * time.Millisecond
)

// gatherFrames is how long a frame waits for the other results of the same reload.
const gatherFrames = 15 * time.Millisecond

// paced draws one frame for a run of messages, where Bubble Tea would draw one for each. It is for a server, whose many
// consoles share its cores.
type paced struct {
	tea.Model
	frame string
	owed  bool
}

type frameDue struct{}

func (p *paced) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if _, due := msg.(frameDue); due {
		p.frame, p.owed = p.Model.View(), false
		return p, nil
	}
	_, cmd := p.Model.Update(msg)
	if !p.owed {
		p.owed, cmd = true, tea.Batch(cmd, tea.Tick(gatherFrames, func(time.Time) tea.Msg { return frameDue{} }))
	}
	return p, cmd
}

func (p *paced) View() string { return p.frame }
