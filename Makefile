# `make` builds for this machine: with the newer x86 instructions if it has them.
GOAMD64 ?= $(shell grep -qw bmi2 /proc/cpuinfo 2>/dev/null && grep -qw avx2 /proc/cpuinfo && echo v3 || echo v1)

# OpenBench runs `make EXE=NAME CC=COMPILER`, and may add EVALFILE=WEIGHTS: see docs/engine.md.
GO = go
EXE = farsight$(shell $(GO) env GOEXE)
EVALFILE =
TUNABLE = $(if $(filter command line,$(origin EXE)),true,false)

# For an engine in Go it gives the Go compiler as CC, which cgo would take for a C compiler.
ifneq ($(filter go go.exe go1.%,$(notdir $(CC))),)
GO := $(CC)
unexport CC
endif

ifeq ($(TUNABLE),true)
BUILD_FLAGS += -ldflags=-X=main.tunableBuild=true
endif

# EVALFILE is built in as the default weights, and the source stays as it is.
ifneq ($(EVALFILE),)
BUILD_FLAGS += -overlay=.overlay/overlay.json
overlay-weights = mkdir -p .overlay && cp "$$EVALFILE" .overlay/weights.json && \
	echo '{"Replace": {"eval/default.json": ".overlay/weights.json"}}' >.overlay/overlay.json
check-weights = for weights in "$$EVALFILE" default; do \
	"$(abspath $(EXE))" eval startpos --weights "$$weights" >/dev/null || { rm -f "$(EXE)"; exit 1; }; done
endif

# The packages that start goroutines.
CONCURRENT = ./analysis ./search ./selfplay/... ./uci ./player/... ./data/... ./tuning/... ./horizon/... \
	./internal/cluster ./internal/run ./internal/sys/pool ./internal/web

.PHONY: farsight test test-long race lint bench pgo soak dist check-install check-cross

farsight:
	$(if $(EVALFILE),$(overlay-weights))
	GOAMD64=$(GOAMD64) $(GO) build $(BUILD_FLAGS) -o "$(EXE)" ./cmd/farsight
	$(if $(EVALFILE),$(check-weights))

# Several packages mostly wait for engines and servers, so four run at a time.
# Ends with a list of the tests that were skipped, and of what each one lacks.
test:
	go tool gotestsum --format pkgname --format-hide-empty-pkg -- -pgo=off -p 4 ./...

# Adds the tests that take minutes, among them the README as typed.
test-long:
	FARSIGHT_LONG=1 go tool gotestsum --format pkgname --format-hide-empty-pkg -- -pgo=off -timeout 1h ./...

race:
	go test -pgo=off -race -short -timeout 40m $(CONCURRENT)

lint: node_modules
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -pgo=off ./...
	go tool staticcheck ./...
	CGO_ENABLED=0 go vet -pgo=off ./cmd/...
	npm run --silent lint
	shellcheck .ci/run scripts/*

# Every speed figure, beside its peer. Run it on a quiet machine. CONTRIBUTING.md explains
# ROWS, GAMES_DB, TRIAL, FARSIGHT_CORPUS and TEXEL_TUNER.
bench: farsight
	@go run -pgo=off ./internal/bench/speed -rows "$(ROWS)" -db "$(GAMES_DB)" $(if $(TRIAL),-trial)

# The checks that are too long for every change: 85 kills, and ten times the data.
soak:
	go test -pgo=off -count 1 -v -run '^TestKills$$' -bench TenTimesTheData -benchtime 1x ./cmd/farsight -args -kills 17

dist:
	scripts/dist

check-install:
	scripts/dist "$$(go env GOOS)/$$(go env GOARCH)"
	scripts/check-install

# Runs the archives for Windows and Arm under Wine and qemu. CONTRIBUTING.md names what it needs.
check-cross:
	scripts/dist windows/amd64 linux/arm64
	scripts/check-cross

# The JavaScript linters, at the versions in package-lock.json.
node_modules: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

# Makes the profile that guides the compiler. Run it after changing the search or the evaluation.
pgo:
	go test -pgo=off -trimpath -run '^$$' -bench Search -benchtime 20s -o /dev/null -cpuprofile cmd/farsight/default.pgo ./internal/bench
