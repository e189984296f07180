VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= $(foreach system,linux darwin windows,$(system)/amd64 $(system)/arm64)
BENCH ?= .
CUSTOMERS ?= 100000
LINT_VERSION := 2.12.2
LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
# The linter caches findings with their full paths, so another checkout's would miss the path rules in .golangci.yml.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/lint
# ./... leaves out a folder whose name starts with a dot.
PACKAGES := ./... $(addprefix ./,$(dir $(wildcard .ci/*/main.go)))

.PHONY: build test lint lint-version dist exports bench screenshots

build: ## The static binary, ./console
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X countersign/ui/internal/cli.stamped=$(VERSION)' -o console ./cmd/console

test: ## Every test, and a line for each one that was skipped
	@go run ./.ci/test

lint: ## gofmt, go vet, golangci-lint and the list of exported names
	@test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet $(PACKAGES)
	$(LINT) run $(PACKAGES)
	go run ./.ci/exports | diff -u .ci/exports.txt -

lint-version:
	@echo $(LINT_VERSION)

dist: ## An archive for each platform, and their checksums, in dist/
	go run ./.ci/dist $(VERSION) $(PLATFORMS)

exports: ## Accept a change to the exported names. Each one is a promise, so only add.
	go run ./.ci/exports > .ci/exports.txt

bench: build ## Every benchmark, or those that match BENCH, on a store of 1,000,000 records that it makes and removes
	dir=$$(mktemp -d) && trap 'rm -rf $$dir' EXIT && go run ./.ci/bigstore -customers $(CUSTOMERS) $$dir && \
	CONSOLE_BENCH_STORE=$$dir go test -p 1 -timeout 1h -run '^$$' -bench '$(BENCH)' ./...

screenshots: build ## The pictures in docs/img
	bash docs/screenshots.sh
