VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build test lint cross exports bench screenshots

build: ## The static binary, ./console
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X countersign/ui/internal/cli.stamped=$(VERSION)' -o console ./cmd/console

test: ## Every test, and a line for each one that was skipped
	@go run ./.ci/test

lint: ## gofmt, go vet, golangci-lint and the list of exported names
	@test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet ./... ./.ci/test ./.ci/exports
	go run $(LINT) run ./... ./.ci/test ./.ci/exports
	go run ./.ci/exports | diff -u .ci/exports.txt -

cross: ## Check that it builds for macOS and Windows
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/console
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build -o /dev/null ./cmd/console

exports: ## Accept a change to the exported names. Each one is a promise, so only add.
	go run ./.ci/exports > .ci/exports.txt

bench: ## Every benchmark
	go test -run '^$$' -bench . ./...

screenshots: build ## The pictures in docs/img
	bash docs/screenshots.sh
