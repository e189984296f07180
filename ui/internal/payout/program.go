// Package payout hands applied actions to a shop's own program.
package payout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

const (
	// exitUnknown is the status by which a program says that it can't tell whether the money moved (EX_TEMPFAIL).
	exitUnknown = 75
	// exitTimedOut is timeout(1)'s, and a shell gives exitSignalled plus the signal for a child that was killed.
	exitTimedOut  = 124
	exitSignalled = 128
	maxOutput     = 64 << 10
)

// Program returns a payer's Perform that runs a program, with no shell, once for each action. The action is JSON on its standard
// input; exit 0 means carried out, and what it prints is the reference.
func Program(name string, args []string, timeout time.Duration) (func(context.Context, guard.Instruction) (string, error), error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf("can't run %q: name one executable file, such as ./pay.sh, and put its arguments after --", name)
	}
	return func(ctx context.Context, a guard.Instruction) (string, error) {
		input, err := store.JSON(struct {
			view.PayoutJSON
			Key store.ActionID `json:"idempotency_key"`
		}{view.Payout(a), a.ID})
		if err != nil {
			return "", err
		}
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		var stdout, stderr head
		cmd := exec.CommandContext(ctx, path, args...) //nolint:gosec // running the user's program is the point
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(input, '\n')), &stdout, &stderr
		cmd.Env = append(os.Environ(), "CONSOLE_IDEMPOTENCY_KEY="+string(a.ID), "CONSOLE_PAYOUT_KEY="+a.Key)
		cmd.WaitDelay = time.Second // a child that keeps the pipes open must not keep us
		end, err := confine(cmd)
		if err != nil {
			return "", err
		}
		err = cmd.Run()
		end(cmd.ProcessState != nil && cmd.ProcessState.Success())
		switch status := cmd.ProcessState; {
		case status == nil:
			return "", err
		case status.Success():
			return stdout.String(), nil
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			return "", fmt.Errorf("%w: the program was stopped after %s", guard.ErrOutcomeUnknown, timeout)
		case !status.Exited() || status.ExitCode() == exitUnknown || status.ExitCode() == exitTimedOut || status.ExitCode() > exitSignalled && status.ExitCode() < 255:
			err = fmt.Errorf("%w: %s", guard.ErrOutcomeUnknown, status)
		}
		return "", fmt.Errorf("%w: %s", err, cmp.Or(stderr.String(), stdout.String(), "it printed nothing"))
	}, nil
}

// head keeps the start of a program's output, however much there is.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	h.kept = append(h.kept, p[:min(len(p), maxOutput-len(h.kept))]...)
	return len(p), nil
}

func (h *head) String() string { return strings.TrimSpace(string(h.kept)) }
