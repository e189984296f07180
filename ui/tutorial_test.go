package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The tutorial's console blocks are a script: each command must succeed, and print the lines that are under it.
func TestTheTutorialGoesAsItSays(t *testing.T) {
	page, err := os.ReadFile("../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	quoted := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	script := "env CONSOLE_DATA=practice CONSOLE_MODEL=builtin\n"
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)\n```").FindAllStringSubmatch(string(page), -1) {
		for line := range strings.SplitSeq(block[1], "\n") {
			if command, is := strings.CutPrefix(line, "$ "); is {
				script += fmt.Sprintln("exec", strings.ReplaceAll(command, `"`, "'"))
			} else {
				script += fmt.Sprintln("stdout", quoted(regexp.QuoteMeta(line)))
			}
		}
	}
	if !strings.Contains(script, "exec console approve") {
		t.Fatal("the tutorial approves nothing")
	}
	file := filepath.Join(t.TempDir(), "tutorial.txtar")
	if err := os.WriteFile(file, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Files: []string{file}, RequireExplicitExec: true})
}
