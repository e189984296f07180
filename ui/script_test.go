package ui_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"countersign/agent/ollamatest"
	"countersign/ui"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"console": func() { os.Exit(ui.Main()) }})
}

type fakeOllama struct{}

// TestCommands runs each script in testdata/script against the real binary, with a store folder of its own, the builtin
// model, and a fake Ollama that is down until the script says `ollama healthy`.
func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			server := ollamatest.New(t, ollamatest.Model{Name: "tiny:1b", Size: 1 << 30})
			server.SetMode(ollamatest.Down)
			env.Values[fakeOllama{}] = server
			env.Setenv("OLLAMA_HOST", server.URL)
			env.Setenv("CONSOLE_MODEL", "builtin")
			env.Setenv("CONSOLE_DATA", filepath.Join(env.WorkDir, "store"))
			env.Setenv("XDG_DATA_HOME", filepath.Join(env.WorkDir, "xdg"))
			env.Setenv("TZ", "UTC")
			shop, err := filepath.Abs("testdata/shop.json")
			env.Setenv("SHOP", shop)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"ollama": setOllama, "status": expectStatus, "keep": keep},
	})
}
