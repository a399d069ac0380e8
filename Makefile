# Every target compiles with the same settings, so that they all share Go's build cache.
export GOFLAGS := -buildvcs=false -trimpath
export CGO_ENABLED := 0

# Covers a first run, in which the tests fetch Kubernetes and build etcd.
TEST_TIMEOUT ?= 60m

VERSION := $(or $(shell git describe --tags --always --dirty 2>/dev/null),devel)
STAMP := -ldflags "-s -X github.com/switchback-k8s/switchback/internal/base/build.stamp=$(VERSION)"
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
ACTIONLINT_VERSION := 1.7.12
ACTIONLINT := bin/actionlint-$(ACTIONLINT_VERSION)/bin/actionlint
KWOK_VERSION := 0.8.0
KWOK := bin/kwok-$(KWOK_VERSION)

.DEFAULT_GOAL := help
.PHONY: help build run test-unit test test-all test-race fuzz test-browser bench bench-local dist lint format generate verify

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/switchback
	go build $(STAMP) -o bin/switchback ./cmd/switchback

run: build ## Run each family of scenarios from 1.33.4 to 1.34.3, and print the answers
	bin/switchback matrix run examples/matrix.yaml

test-unit: ## Run the tests that start no server and fetch nothing
	go test -vet off -tags unit ./...

# One package at a time, because each starts control planes that need the machine's cores. Vetting is part of lint.
test: ## Run the tests that need no container engine, less the extended scenarios
	go test -vet off -short -p 1 -timeout $(TEST_TIMEOUT) ./...

test-all: ## Run them with every shipped scenario and variant, full disks and frozen components
	go test -p 1 -timeout $(TEST_TIMEOUT) ./...

RACE ?= ./...
test-race: ## Run make test's tests with the race detector, which needs a C compiler; RACE picks packages
	CGO_ENABLED=1 go test -race -vet off -short -p 1 -timeout $(TEST_TIMEOUT) $(RACE)

# A count, because go test before 1.27 may report the end of a duration as a failure (go.dev/issue/75804).
FUZZTIME ?= 20000x
fuzz: ## Fuzz each decoder; FUZZTIME says how many inputs each gets
	grep -r --include '*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
		go test -vet off -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s "$$(dirname "$$file")" || exit; \
	done

test-browser: ## Test the site in Chromium, which is installed if need be (as root, on Debian)
	command -v "$${CHROMIUM:-chromium}" || { apt-get update -qq && \
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null; }
	go test -tags browser -count 1 ./internal/report/publish

bench: bench-local bench-kind ## Run all benchmarks; it takes an hour on two cores

BENCH ?= .
bench-local: $(KWOK)/kwokctl ## Run those that need no container engine; BENCH is a pattern that picks some
	KWOK="$(CURDIR)/$(KWOK)" go test -vet off -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 3h ./cmd/switchback
	go test -vet off -run '^$$' -bench '$(BENCH)' -benchtime 3x -timeout 3h -p 1 ./internal/run/runner ./internal/snapshot/inspect

dist: $(PLATFORMS:%=dist-%) ## Build release archives in dist/; PLATFORMS picks some
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) switchback-$(VERSION)-*.tar.gz >SHA256SUMS

dist-%: NAME = switchback-$(VERSION)-$*
dist-%:
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go build $(STAMP) -o dist/$(NAME)/switchback ./cmd/switchback
	cp -R LICENSE README.md CHANGELOG.md docs dist/$(NAME)
	tar -czf dist/$(NAME).tar.gz -C dist $(NAME)
	rm -r dist/$(NAME)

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

$(KWOK)/kwokctl:
	GOBIN="$(CURDIR)/$(KWOK)" go install sigs.k8s.io/kwok/cmd/kwok@v$(KWOK_VERSION) sigs.k8s.io/kwok/cmd/kwokctl@v$(KWOK_VERSION)

-include kind.mk
