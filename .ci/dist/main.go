// Dist builds a release: an archive in dist/ for each platform that it is given, and their checksums.
//
//	go run ./.ci/dist VERSION linux/amd64 windows/arm64
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const maxSize = 30_000_000

func main() {
	if err := release(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(version string, platforms []string) error {
	if err := cmp.Or(os.RemoveAll("dist"), os.Mkdir("dist", 0o750)); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, archive, err := build(version, system, arch)
		if err == nil {
			err = os.WriteFile(filepath.Join("dist", name), archive, 0o644) //nolint:gosec // it is for publishing
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Printf("dist/%s  %.1f MB\n", name, float64(len(archive))/1e6)
	}
	return os.WriteFile("dist/SHA256SUMS", sums, 0o644) //nolint:gosec // likewise
}

func build(version, system, arch string) (name string, archive []byte, err error) {
	staging, err := os.MkdirTemp("", "dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(staging)
	name = fmt.Sprintf("countersign_%s_%s_%s", version, system, arch)
	folder := filepath.Join(staging, name)
	readme, err := os.ReadFile("README.md")
	if err = cmp.Or(err, os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")), os.WriteFile(filepath.Join(folder, "README.md"), readme, 0o644)); err != nil { //nolint:gosec // as above
		return "", nil, err
	}
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X countersign/ui/internal/cli.stamped="+version, "-o", folder+"/", "./cmd/console") //nolint:gosec // the Makefile gives the version
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&packed)
		name, err = name+".zip", cmp.Or(zipped.AddFS(os.DirFS(staging)), zipped.Close())
	} else {
		zipped := gzip.NewWriter(&packed)
		tarred := tar.NewWriter(zipped)
		name, err = name+".tar.gz", cmp.Or(tarred.AddFS(os.DirFS(staging)), tarred.Close(), zipped.Close())
	}
	if packed.Len() > maxSize {
		err = fmt.Errorf("%s is over %d MB", name, maxSize/1_000_000)
	}
	return name, packed.Bytes(), err
}
