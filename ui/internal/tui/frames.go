package tui

import (
	"os"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const (
	// frameTime keeps an idle console under 1% of a core, since the renderer wakes for each frame even when nothing changes.
	frameTime = 50 * time.Millisecond
	// remoteFrameTime is shorter, since a remote console also waits for the database and the network.
	remoteFrameTime = 20 * time.Millisecond
)

// eager writes frames itself until a time just before the renderer's first, which then paints over them.
type eager struct {
	tea.Model
	until time.Time
}

func (e *eager) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := e.Model.Update(msg)
	return e, cmd
}

func (e *eager) View() string {
	frame := e.Model.View()
	if time.Now().Before(e.until) {
		_, _ = os.Stdout.WriteString(ansi.CursorHomePosition + strings.ReplaceAll(frame, "\n", "\r\n"+ansi.EraseEntireLine))
	}
	return frame
}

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
