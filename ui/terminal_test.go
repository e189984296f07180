//go:build unix

package ui_test

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// A terminal that never answers would stall a program that asks it anything, so the test is that nothing is asked.
func TestStartingAsksTheTerminalNothing(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "console", "version")
	cmd.Env = []string{"TERM=xterm-256color", "PATH=" + os.Getenv("PATH")}
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Skip("no pseudo-terminal here:", err)
	}
	defer terminal.Close()
	output, _ := io.ReadAll(terminal) // ends in an error when the other side closes
	if err := cmd.Wait(); err != nil || !strings.Contains(string(output), "Countersign") {
		t.Fatalf("%v: %q", err, output)
	}
	if strings.Contains(string(output), "\x1b") {
		t.Errorf("it wrote to the terminal first: %q", output)
	}
}
