package ui_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRealModels has one conversation with a real language model and a real embedding model. A model as small as
// smollm2:360m will do, since it checks the wire and the promises, and not how well the model reads.
func TestRealModels(t *testing.T) {
	if os.Getenv("CONSOLE_TEST_MODEL") == "" || os.Getenv("OLLAMA_HOST") == "" {
		t.Skip("set CONSOLE_TEST_MODEL and OLLAMA_HOST to run on real models")
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/real_models.txtar"}, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CONSOLE_DATA", filepath.Join(env.WorkDir, "store"))
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, "cache"))
			env.Setenv("CONSOLE_MODEL", os.Getenv("CONSOLE_TEST_MODEL"))
			env.Setenv("CONSOLE_EMBED_MODEL", cmp.Or(os.Getenv("CONSOLE_TEST_EMBED_MODEL"), "all-minilm"))
			env.Setenv("OLLAMA_HOST", os.Getenv("OLLAMA_HOST"))
			return nil
		},
	})
}
