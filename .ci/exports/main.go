// Exports prints every name that another Go program can use, with its type, one to a line.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	listed, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "./...").Output()
	if err != nil {
		log.Fatal(err)
	}
	archives := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, archive, _ := strings.Cut(strings.TrimSpace(line), " ")
		archives[path] = archive
	}
	imports := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(archives[path]) })
	var lines []string
	for path := range archives {
		if !strings.HasPrefix(path, "countersign/") || strings.Contains(path, "/internal/") {
			continue
		}
		pkg, err := imports.Import(path)
		if err != nil {
			log.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			lines = append(lines, describe(pkg.Scope().Lookup(name))...)
		}
	}
	slices.Sort(lines)
	fmt.Println(strings.Join(lines, "\n"))
}

// publicName has an internal package go by its parent's name, whose aliases are how other programs know its types.
func publicName(pkg *types.Package) string {
	if parent, _, internal := strings.Cut(pkg.Path(), "/internal/"); internal {
		return filepath.Base(parent)
	}
	return pkg.Name()
}

func describe(object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	name := object.Pkg().Name() + "." + object.Name()
	line := func(name string, t types.Type) string { return name + " " + types.TypeString(t, publicName) }
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return []string{line(name, object.Type())}
	}
	lines := []string{line(name, named.Underlying())}
	if fields, ok := named.Underlying().(*types.Struct); ok {
		lines[0] = name + " struct"
		if types.Comparable(named) { // a program may compare it with ==, so a new field can't be a slice or a map
			lines = append(lines, name+" comparable")
		}
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, line(name+"."+field.Name(), field.Type()))
			}
		}
	}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, line(name+"."+method.Name(), method.Type()))
		}
	}
	return lines
}
