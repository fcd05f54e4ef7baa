VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
SCRIPTS := internal/scripts
LDFLAGS := -X mien/internal/api.Version=$(VERSION)

.PHONY: all programs models samples setup demo test clean
.NOTPARALLEL:

all: models programs

programs:
	go build -ldflags '$(LDFLAGS)' -o build/bin/ ./cmd/miend ./cmd/mien-lab
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o build/bin/ ./cmd/mien

# MODELS names a folder that holds the pretrained files already.
models:
	@$(SCRIPTS)/models.sh build/share/mien $(MODELS)

samples:
	@$(SCRIPTS)/samples.sh build/samples

setup:
	@$(SCRIPTS)/packages.sh g++ pkg-config libopencv-dev opencv-data ffmpeg curl ca-certificates bzip2

demo: setup all samples
	@$(SCRIPTS)/demo.sh build

test: setup all samples
	go test -count=1 ./...

clean:
	rm -rf build
