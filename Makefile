VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
NATS := build/nats/usr/sbin/nats-server
TEST_PEERS := build/test-peers/installed
DESKTOP := build/desktop/usr/bin/i3lock
SCRIPTS := internal/dev/scripts
LDFLAGS := -X mien/api.Version=$(VERSION)

# A folder that holds the pretrained files, or the word fallback. If it is empty they are
# fetched: from MODELS_URL if that is set, else from their makers.
MODELS ?= $(wildcard ../shared/models)
export MODELS

PREFIX ?= /usr/local
SYSCONFDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),/etc,$(PREFIX)/etc)
PAMDIR ?= $(PREFIX)/lib/security
# The commit's time makes each package an upgrade of the one before.
DEB_VERSION ?= 0.$(shell TZ=UTC git log -1 --format=%cd --date=format-local:%Y%m%d.%H%M%S 2>/dev/null || echo 0)
CFLAGS ?= -O2 -fstack-protector-strong -D_FORTIFY_SOURCE=2
STRICT_C := -std=gnu23 -D_GNU_SOURCE -Wall -Wextra -Werror

.PHONY: install deb all programs models samples setup demo kiosk test test-tools test-fallback soak test-vm vet-arm64 test-arm64 fit eval bench bench-wide clean
.NOTPARALLEL:

all: models programs build/lib/pam_mien.so

build/lib/pam_mien.so: $(wildcard cmd/pam_mien/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(STRICT_C) $(CFLAGS) -fPIC -fvisibility=hidden -shared -Wl,-z,defs,-z,relro,-z,now -o $@ $(filter %.c,$^) -lpam

# Under sudo there may be no Go. What was built is installed then.
install: $(if $(shell command -v go),setup all)
	DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' SYSCONFDIR='$(SYSCONFDIR)' PAMDIR='$(PAMDIR)' $(SCRIPTS)/install.sh build

# A newer compiler would ask for a newer libstdc++ than Debian has.
deb: export CXX = /usr/bin/g++
deb: setup all
	@$(SCRIPTS)/packages.sh dpkg-dev
	$(SCRIPTS)/deb.sh build $(DEB_VERSION)

programs:
	go build -ldflags '$(LDFLAGS) -extld $(CURDIR)/$(SCRIPTS)/link.sh' -o build/bin/ ./cmd/miend ./cmd/mien-lab
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o build/bin/ ./cmd/mien

models:
	@$(SCRIPTS)/models.sh build "$$MODELS"

samples:
	@$(SCRIPTS)/samples.sh build/samples

setup:
	@$(SCRIPTS)/packages.sh g++ pkg-config libopencv-dev opencv-data libheif-dev libavcodec-dev libpam0g-dev ffmpeg curl ca-certificates bzip2

demo: setup all samples
	@$(SCRIPTS)/demo.sh build

kiosk: setup all samples
	@$(SCRIPTS)/kiosk.sh build

test-tools: setup samples $(NATS) $(TEST_PEERS) $(DESKTOP)
	@$(SCRIPTS)/packages.sh dpkg-dev pamtester libpam-wrapper systemd mosquitto mosquitto-clients openssl chromium \
		xvfb xdotool sway wtype libev4 libxcb-xrm0 libxcb-xinerama0 libxcb-image0 libxcb-randr0 libxcb-util1 libxkbcommon-x11-0 libxft2 libxt6 libxxf86vm1 \
		dbus-daemon gstreamer1.0-tools gstreamer1.0-plugins-good libheif-examples liblightdm-gobject-1-0 libayatana-indicator3-7

# Many tests wait for a camera or a server, so more of them run at once than there are cores.
GO_TEST := go test -count=1 -timeout 20m -parallel 4

test: test-tools all
	$(GO_TEST) ./...

# The tests that are not about faces, by words in their names. One set of models is enough for them.
NOT_ABOUT_FACES := AFleet(Takes|Fetches)|ItsFleet|ThreeDoors|ADoorCatchesUpThough|PartitionedLeader|LaterFormat|ChangesAtTheSameTime
NOT_ABOUT_FACES := $(NOT_ABOUT_FACES)|RevocationsWin|ARevocationOutlasts|RemoveRevokes|^TestABackup|^TestARestore
NOT_ABOUT_FACES := $(NOT_ABOUT_FACES)|Broker|Discovery|HomeAssistant|WrongPasswordOrAuthority|ReachesNoOutput|Followers
NOT_ABOUT_FACES := $(NOT_ABOUT_FACES)|^TestRTSPS|^TestSoak(ANewDoor|Killed|AFull|Clients|Stalled)|StalledUpload|^TestMake
NOT_ABOUT_FACES := $(NOT_ABOUT_FACES)|^TestPAM(FallsBack|ChallengesWhat|PassesOnly|Trusts)|ConfigReloads|SocketChanges|^TestRestarts|GoExample
NOT_ABOUT_FACES := $(NOT_ABOUT_FACES)|ALastDayEnds|NamesAndGroupsCannot|ChangeNothing|SolveWrites|ARecordStopsGrowing|EachCredential
NOT_ABOUT_FACES := $(NOT_ABOUT_FACES)|KioskKeepsUp|Lockdown|CommandsTheDoors|DoorsObey|OverMQTT|FrozenDaemon
NOT_ABOUT_FACES := $(NOT_ABOUT_FACES)|MembersAre|BeforeTheirStart|Retention|ARenaming|OverOSDP|ATokenHas|OpenAPIIs|PhonesAndScanners|GStreamer|PurgeOfOneKey|LockersThat|XScreenSaver|LightDM|LooksAfterPeople|HealthShows|SharesItsLog

# This leaves the fallback in build/, until the next make.
test-fallback: test-tools
	$(MAKE) demo MODELS=fallback
	$(GO_TEST) -skip '$(NOT_ABOUT_FACES)' $$(go list ./... | grep -v /solver/)

# Faults, load and fuzzing at full length. make test runs their short form.
soak: setup all samples
	go build -race -o build/race/ ./cmd/miend
	MIEN_SOAK=1 go test -count=1 -timeout 40m -parallel 1 -v -run Soak ./internal/dev/e2e
	@$(SCRIPTS)/fuzz.sh build 30

# Installed, it would listen on the network.
$(NATS):
	@$(SCRIPTS)/unpack.sh build/nats nats-server

# Installed, these would change the machine's PAM stack and services.
$(DESKTOP):
	@$(SCRIPTS)/unpack.sh build/desktop i3lock swaylock xscreensaver lightdm lightdm-gtk-greeter sudo

$(TEST_PEERS): internal/dev/peers/requirements.txt
	python3.15 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

# Each script runs in a guest of its own, which has real V4L2 devices and systemd.
VM_TESTS ?= $(wildcard internal/dev/vm/tests/*.sh)

# The release's own Makefile builds its package, on dlib's files and Debian's libstdc++.
RELEASE := e8efaf9
build/released/build:
	$(SCRIPTS)/models.sh build/released-models fallback
	mkdir -p $(@D) && git archive $(RELEASE) | tar -x -C $(@D)
	CXX=/usr/bin/g++ LD_LIBRARY_PATH=/lib/$$(/usr/bin/g++ -print-multiarch) $(MAKE) -C $(@D) deb MODELS=$(CURDIR)/build/released-models/models VERSION=$(RELEASE) DEB_VERSION=0

test-vm: deb samples $(if $(filter %/upgrade.sh,$(VM_TESTS)),build/released/build)
	@test ! -e build/share/mien/fallback || { echo "The guests need passive liveness, and so the standard models." >&2; exit 1; }
	@$(SCRIPTS)/packages.sh qemu-system-x86 cpio e2fsprogs libelf1 xz-utils systemd dbus libpam-systemd pamtester
	@internal/dev/vm/prepare.sh build/vm
	@set -e; for script in $(VM_TESTS); do internal/dev/vm/run.sh build/vm $$script; done

PURE_GO = $(shell $(SCRIPTS)/pure-go.sh)

vet-arm64:
	GOARCH=arm64 CGO_ENABLED=0 go vet $(PURE_GO)

test-arm64: vet-arm64 setup models
	@$(SCRIPTS)/packages.sh qemu-user
	GOARCH=arm64 CGO_ENABLED=0 go test -exec qemu-aarch64 -timeout 30m $(PURE_GO)

# DATA is the folder of face data, and PEERS that of the baselines.
FACE_DATA = $(or $(DATA),$(error name the face data: make $(firstword $(MAKECMDGOALS)) DATA=FOLDER))
PARTS ?= background recogniser liveness

# Each part builds on those before it. The recogniser is that of MODELS.
fit: setup all
	@set -e; for part in $(PARTS); do $(MAKE) fit-$$part programs; done

fit-%:
	@$(SCRIPTS)/fit.sh build $(FACE_DATA) $*

eval: setup all
	@$(SCRIPTS)/packages.sh jq
	@$(SCRIPTS)/eval.sh build $(FACE_DATA) $(TABLES)

PEERS ?= $(wildcard ../shared/peers)
TRAIN ?= $(wildcard ../shared/data/train)
PYTHON ?= build/peers/bin/python

# The stamp's name changes with the packages, so that an older environment is made anew.
build/peers/python3.15:
	rm -rf build/peers
	python3.15 -m venv build/peers
	build/peers/bin/pip install --quiet numpy scipy scikit-learn onnx opencv-python-headless
	touch $@

bench: setup all samples $(NATS) $(if $(PEERS),$(if $(filter build/%,$(PYTHON)),build/peers/python3.15))
	build/bin/mien-lab bench --nats $(NATS) $(if $(PEERS),--peers $(PEERS) --python $(PYTHON)) $(if $(TRAIN),--train $(TRAIN)) $(BENCH)

# Every command, call and page, at a small site, a large one, and one with a 4K camera.
bench-wide: test-tools all
	go test -timeout 1h -run '^$$' -bench Wide -benchtime 3x ./internal/dev/e2e

clean:
	rm -rf build
