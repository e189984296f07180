//go:build !unix

package payout

import (
	"context"
	"os/exec"
	"strconv"
)

// confine has Windows end a command's children with it.
func confine(cmd *exec.Cmd) (end func(succeeded bool), err error) {
	cmd.Cancel = func() error {
		return exec.CommandContext(context.Background(), "taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return func(bool) {}, nil
}
