package agent

import (
	"countersign/agent/internal/dialog"
	"countersign/guard"
	"countersign/guard/helppage"
)

// Teach shows the agent a store's help page, so that [Agent.Warm] prepares for its topics. A turn needs no such call: it
// always uses the page that is in force.
func (a *Agent) Teach(gate *guard.Gate) error {
	p, ok := a.planner.(*dialog.Planner)
	if !ok {
		return nil
	}
	page, err := gate.Page(helppage.Name)
	p.Teach(page.Text)
	return err
}
