VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
SCRIPTS := internal/scripts
LDFLAGS := -X mien/internal/api.Version=$(VERSION)

.PHONY: all programs models samples setup demo test test-vm eval bench clean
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

# Each script runs in a guest of its own, which has real V4L2 devices and systemd.
VM_TESTS ?= $(wildcard internal/vm/tests/*.sh)

test-vm: setup all samples
	@$(SCRIPTS)/packages.sh qemu-system-x86 cpio e2fsprogs libelf1 xz-utils systemd dbus
	@internal/vm/prepare.sh build/vm
	@set -e; for script in $(VM_TESTS); do internal/vm/run.sh build/vm $$script; done

# DATA is the folder of face data, and PEERS that of the baselines.
eval: setup all
	@$(SCRIPTS)/packages.sh jq
	@$(SCRIPTS)/eval.sh build $(or $(DATA),$(error name the face data: make eval DATA=FOLDER))

PEERS ?= $(wildcard ../shared/peers)
TRAIN ?= $(wildcard ../shared/data/train)
PYTHON ?= build/peers/bin/python

build/peers/bin/python:
	micromamba create --quiet --yes --prefix $(abspath build/peers) --channel conda-forge python=3.11 \
		numpy scipy scikit-learn 'dlib=*=cpu*' face_recognition_models 'py-opencv=4.10=headless*'

bench: setup all samples $(if $(PEERS),$(filter build/%,$(PYTHON)))
	build/bin/mien-lab bench $(if $(PEERS),--peers $(PEERS) --python $(PYTHON)) $(if $(TRAIN),--train $(TRAIN)) $(BENCH)

clean:
	rm -rf build
