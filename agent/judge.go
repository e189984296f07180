package agent

import (
	"context"
	"errors"

	"countersign/guard"
)

// Judge answers a rule's question about a session, which makes an Agent a [guard.Judge].
func (a *Agent) Judge(context.Context, guard.Question) (yes bool, model string, err error) {
	return false, "", errors.New(a.name + " is not a language model")
}
