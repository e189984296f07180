package ui_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestChinook runs a whole conversation on the real Chinook store, with builtin and with a real model.
func TestChinook(t *testing.T) {
	data := os.Getenv("CONSOLE_TEST_DATA")
	if data == "" {
		t.Skip("set CONSOLE_TEST_DATA to a folder with chinook/ChinookData.json to run on the Chinook store")
	}
	run := func(t *testing.T, model string) {
		testscript.Run(t, testscript.Params{
			Files: []string{"testdata/chinook.txtar"}, RequireExplicitExec: true,
			Setup: func(env *testscript.Env) error {
				file, err := filepath.Abs(filepath.Join(data, "chinook", "ChinookData.json"))
				env.Setenv("CHINOOK", file)
				env.Setenv("CONSOLE_DATA", filepath.Join(env.WorkDir, "store"))
				env.Setenv("CONSOLE_MODEL", model)
				env.Setenv("OLLAMA_HOST", os.Getenv("OLLAMA_HOST"))
				return err
			},
		})
	}
	t.Run("builtin", func(t *testing.T) { run(t, "builtin") })
	t.Run("real model", func(t *testing.T) {
		if os.Getenv("CONSOLE_TEST_MODEL") == "" || os.Getenv("OLLAMA_HOST") == "" {
			t.Skip("set CONSOLE_TEST_MODEL and OLLAMA_HOST to run on a real model")
		}
		run(t, os.Getenv("CONSOLE_TEST_MODEL"))
	})
}
