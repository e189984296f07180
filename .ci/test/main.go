// Test runs `go test ./...` and also says which tests were skipped and why, which go test does only amid all of -v.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

type event struct{ Action, Package, Test, Output string }

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "go test:", err)
		os.Exit(1)
	}
}

func run() error {
	cmd := exec.Command("go", "test", "-json", "./...")
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	counts, outputs := map[string]int{}, map[string][]string{}
	for decoder := json.NewDecoder(stdout); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return err
		}
		name := e.Package + " " + e.Test
		switch lines := outputs[name]; {
		case e.Action == "output":
			outputs[name] = append(lines, e.Output)
		case e.Action == "build-output":
			fmt.Print(e.Output)
		case e.Action == "fail":
			fmt.Print(strings.Join(lines, ""))
			for other, lines := range outputs { // a crash or a timeout ends the package, and not the test that it was in
				if e.Test == "" && other != name && strings.HasPrefix(other, name) {
					fmt.Print(strings.Join(lines, ""))
				}
			}
		case e.Action == "pass" && e.Test == "" && lines != nil:
			fmt.Print(lines[len(lines)-1])
		case e.Action == "skip" && e.Test != "" && len(lines) > 1:
			fmt.Printf("skipped\t%s: %s\n", name, strings.TrimSpace(lines[len(lines)-2]))
		}
		if e.Action == "pass" || e.Action == "fail" || e.Action == "skip" {
			delete(outputs, name)
		}
		if e.Test != "" {
			counts[e.Action]++
		}
	}
	fmt.Printf("%d passed, %d failed, %d skipped\n", counts["pass"], counts["fail"], counts["skip"])
	return cmd.Wait()
}
