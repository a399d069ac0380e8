# Every target compiles with the same settings, so that they all share Go's build cache.
export GOFLAGS := -buildvcs=false -trimpath
export CGO_ENABLED := 0

# Covers a first run, in which the tests fetch Kubernetes and build etcd.
TEST_TIMEOUT ?= 60m

STAMP := -ldflags "-X github.com/switchback-k8s/switchback/internal/build.stamp=$(shell git describe --tags --always --dirty 2>/dev/null)"

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
ACTIONLINT_VERSION := 1.7.12
ACTIONLINT := bin/actionlint-$(ACTIONLINT_VERSION)/bin/actionlint

.DEFAULT_GOAL := help
.PHONY: help build run test test-all test-browser bench lint format generate verify

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/switchback
	go build $(STAMP) -o bin/switchback ./cmd/switchback

run: build ## Run the shipped scenarios from 1.33.4 to 1.34.3, and print the matrix
	bin/switchback matrix run --versions 1.33.4,1.34.3 --parallel 2

# One package at a time, because each starts control planes that need the machine's cores. Vetting is part of lint.
test: ## Run the tests that need no container engine, less the extended scenarios
	go test -vet off -short -p 1 -timeout $(TEST_TIMEOUT) ./...

test-all: ## Run them with every shipped scenario and variant
	go test -p 1 -timeout $(TEST_TIMEOUT) ./...

test-browser: ## Test the site in Chromium, which is installed if need be (as root, on Debian)
	command -v "$${CHROMIUM:-chromium}" || { apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null; }
	go test -tags browser -count 1 ./internal/publish

bench: ## Run the benchmarks
	go test -run '^$$' -bench . -benchtime 5x -timeout $(TEST_TIMEOUT) ./internal/inspect

lint: $(GOLANGCI_LINT) $(ACTIONLINT) ## Lint all code, tests and workflows included
	$(ACTIONLINT) .github/workflows/*.yml
	$(GOLANGCI_LINT) run

format: $(GOLANGCI_LINT) ## Format all code
	$(GOLANGCI_LINT) fmt

generate: ## Rewrite the generated files
	go generate ./...

verify: lint ## Check formatting, lint and go.mod, changing nothing
	$(GOLANGCI_LINT) fmt --diff
	go mod tidy -diff

# install-tool takes a name, a version and a Go package. conda-forge's build arrives in seconds; compiling takes minutes.
define install-tool
	rm -rf "bin/$(1)-$(2)"
	if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --no-deps --prefix "$(CURDIR)/bin/$(1)-$(2)" --override-channels --channel conda-forge $(1)==$(2); \
	else \
		GOBIN="$(CURDIR)/bin/$(1)-$(2)/bin" go install $(3)@v$(2); \
	fi
endef

$(GOLANGCI_LINT):
	$(call install-tool,golangci-lint,$(GOLANGCI_LINT_VERSION),github.com/golangci/golangci-lint/v2/cmd/golangci-lint)

$(ACTIONLINT):
	$(call install-tool,actionlint,$(ACTIONLINT_VERSION),github.com/rhysd/actionlint/cmd/actionlint)

-include kind.mk
