package ui_test

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"countersign/agent/ollamatest"
)

// ollama MODE switches the fake server.
func setOllama(ts *testscript.TestScript, _ bool, args []string) {
	mode, ok := map[string]ollamatest.Mode{
		"healthy": ollamatest.Healthy, "down": ollamatest.Down, "cut": ollamatest.CutStream, "error": ollamatest.StreamError,
		"missing": ollamatest.MissingModel, "garbage": ollamatest.Garbage,
	}[args[0]]
	if !ok {
		ts.Fatalf("no mode %q", args[0])
	}
	ts.Value(fakeOllama{}).(*ollamatest.Server).SetMode(mode)
}

// status N COMMAND... runs a command that must exit with exactly that status.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// keep NAME puts the last command's output in a variable.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
