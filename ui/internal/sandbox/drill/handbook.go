package drill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"countersign/store"
	"countersign/ui/internal/view"
)

// figures are the settings of a policy that a reviewer must know. They are read only to be shown.
type figures struct {
	Window int                                `toml:"refund_window_days"`
	Limits map[store.Currency]map[string]Text `toml:"limits"`
	Rule   []condition
}

type condition struct{ When string }

// handbook is the trainee's authority, the house rules, and the rules of the policy in use.
func (st *stage) handbook(houseRules []string) ([]view.Row, error) {
	policy, err := st.gate.Policy()
	if err != nil {
		return nil, err
	}
	var f figures
	_ = toml.Unmarshal([]byte(policy.Text), &f) // the gate has accepted it, and a figure that isn't read isn't shown
	authority := fmt.Sprintf("a %s, who may approve any amount", st.role)
	if st.role != store.RoleLead {
		limit, _ := st.currency().Parse(string(cmp.Or(f.Limits[st.currency()][string(st.role)], "0")))
		authority = fmt.Sprintf("a %s, who may approve up to %s", st.role, st.currency().Format(limit))
	}
	rows := []view.Row{{Label: "You are", Text: authority}}
	if f.Window > 0 {
		from := " from the purchase"
		if slices.ContainsFunc(f.Rule, func(r condition) bool { return strings.Contains(r.When, "days_since_fulfilled") }) {
			from = " from shipping"
		}
		rows = append(rows, view.Row{Label: "Window", Text: view.Count(f.Window, "day") + from})
	}
	for i, rule := range houseRules {
		rows = append(rows, view.Row{Label: fmt.Sprint("Rule ", i+1), Text: view.Line(rule)})
	}
	label := "The gate"
	for _, rule := range policy.Rules {
		if !rule.Fixed {
			rows, label = append(rows, view.Row{Label: label, Tone: view.Faint, Text: view.Line(fmt.Sprintf("%s (%s)", rule.Says, rule.ID))}), ""
		}
	}
	return rows, nil
}
