package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// mostDelegations is how often a supervisor may ask its specialists in one turn.
const mostDelegations = 4

// delegate has a specialist answer the supervisor's question, or else the customer's own words.
func (r *run) delegate(ctx context.Context, specialist role, args json.RawMessage) (string, error) {
	if r.delegations++; r.delegations > mostDelegations {
		r.note(r.lead, "refused: too many delegations")
		return fmt.Sprintf("Error: past the limit of %d questions in a turn", mostDelegations), nil
	}
	var asked struct {
		Question string `json:"question"`
	}
	if json.Unmarshal(args, &asked) != nil || strings.TrimSpace(asked.Question) == "" {
		asked.Question = r.turn.Message
	}
	before := len(r.turn.Tools.Results)
	answer, err := r.work(ctx, &task{
		role: specialist, opening: fmt.Sprintf("(%s)\n%s", today(r.turn), clip(asked.Question, messageTokens)), write: r.turn.Draft,
	})
	if err != nil || answer != "" {
		return answer, err
	}
	var found []string
	for _, result := range r.turn.Tools.Results[before:] {
		found = append(found, result.ForModel)
	}
	if found == nil {
		return "Error: the specialist gave no answer", nil
	}
	return strings.Join(found, "\n"), nil
}
