# Every target compiles with the same settings, so that they all share Go's build cache.
export GOFLAGS := -buildvcs=false -trimpath
export CGO_ENABLED := 0

# Covers a first run, in which the tests fetch Kubernetes and build etcd.
TEST_TIMEOUT ?= 60m

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT_HOME := $(CURDIR)/bin/golangci-lint-$(GOLANGCI_LINT_VERSION)
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint

.DEFAULT_GOAL := help
.PHONY: help build run test test-all lint format generate verify

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/switchback
	go build -o bin/switchback ./cmd/switchback

run: build ## Run the shipped scenarios from 1.33.4 to 1.34.3, and print the matrix
	bin/switchback matrix run --versions 1.33.4,1.34.3 --parallel 2

# One package at a time, because each starts control planes that need the machine's cores.
test: ## Run the tests that need no container engine, less the extended scenarios
	go test -short -p 1 -timeout $(TEST_TIMEOUT) ./...

test-all: ## Run them with every shipped scenario and variant
	go test -p 1 -timeout $(TEST_TIMEOUT) ./...

lint: $(GOLANGCI_LINT) ## Lint all code, tests included
	$(GOLANGCI_LINT) run

format: $(GOLANGCI_LINT) ## Format all code
	$(GOLANGCI_LINT) fmt

generate: ## Rewrite the generated files
	go generate ./...

verify: lint ## Check formatting, lint and go.mod, changing nothing
	$(GOLANGCI_LINT) fmt --diff
	go mod tidy -diff

# conda-forge's build arrives in seconds; compiling it takes minutes.
$(GOLANGCI_LINT):
	rm -rf "$(GOLANGCI_LINT_HOME)"
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --no-deps --prefix "$(GOLANGCI_LINT_HOME)" \
			--override-channels --channel conda-forge golangci-lint==$(GOLANGCI_LINT_VERSION); \
	else \
		GOBIN="$(GOLANGCI_LINT_HOME)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION); \
	fi

-include kind.mk
