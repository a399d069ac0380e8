# Tests that need a container engine. ENGINE=docker or ENGINE=podman picks one.
.PHONY: test-kind test-kind-all

# kind-test fetches while the network is in reach, and then runs the tests where the engine is.
# Its arguments are the Kubernetes versions, and what to give go test.
kind-test = hack/with-engine.sh sh -ec 'bin/switchback fetch --backend kind $(1); \
	go test -tags kind -count 1 -p 1 -parallel 1 -v -timeout 3h -exec "$$IN_ENGINE_NETWORK" $(2)'

test-kind: build ## Run one upgrade on kind, through the command line
	$(call kind-test,1.33.4 1.34.3,-run TestKindUpgrade ./cmd/switchback)

test-kind-all: build ## Run all tests on kind: the contract, known faults and clean-up
	$(call kind-test,1.31.4 1.32.3 1.33.4 1.34.3,-run "TestContract|TestKind" ./clusters/kind ./cmd/switchback)
