//go:build unix

package payout

import (
	"context"
	"fmt"
	"os/exec"
	"syscall"
)

// confine puts a command and all that it starts in a process group, which end kills unless the command succeeded. The
// group's leader only waits to hear from us, so it also ends the group if we are killed.
func confine(cmd *exec.Cmd) (end func(succeeded bool), err error) {
	leader := exec.CommandContext(context.Background(), "/bin/sh", "-c", "read _ || kill -9 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	word, err := leader.StdinPipe()
	if err == nil {
		err = leader.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("can't start the shell that ends a payout program's children: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	cmd.Cancel = func() error { return syscall.Kill(-leader.Process.Pid, syscall.SIGKILL) }
	return func(succeeded bool) {
		if succeeded {
			_, _ = word.Write([]byte("\n"))
		}
		_ = word.Close()
		_ = leader.Wait() // it is killed with its group
	}, nil
}
