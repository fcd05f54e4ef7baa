version: "2"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    nolintlint: {require-explanation: true, require-specific: true}
    # Imports point down the layers. Tests are free.
    depguard:
      rules:
        opencv:
          files:
            ["!$test", "!**/cmd/miend/**", "!**/cmd/mien-lab/**", "!**/capture/{camera,face,warp,dnn,yunet,violajones}/**", "!**/internal/support/opencv/**"]
          deny:
            - {pkg: mien/capture/camera, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/capture/face, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/capture/warp, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/capture/dnn, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/capture/yunet, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/capture/violajones, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/internal/support/opencv, desc: only miend and mien-lab link OpenCV}
            - {pkg: gocv.io, desc: only miend and mien-lab link OpenCV}
        dev:
          files: ["!$test", "!**/internal/dev/**"]
          deny:
            - {pkg: mien/internal/dev, desc: it never ships}
        client:
          files: ["**/cmd/mien/**", "!$test"]
          list-mode: lax
          deny: &mien [{pkg: mien/, desc: imports point down the layers}]
          allow: [mien/api, mien/capture/bundle, mien/internal/members, mien/internal/support, mien/internal/service/doctor, mien/internal/service/pam]
        daemon-program:
          files: ["**/cmd/miend/**", "**/internal/service/**", "!$test"]
          deny:
            - {pkg: mien/internal/lab, desc: the daemon does not contain the lab}
        lab:
          files: ["**/internal/lab/**", "!$test"]
          deny:
            - {pkg: mien/internal/service, desc: the lab reaches the daemon only through its programs}
        services:
          files: ["**/internal/service/{door,eventlog,fleet,health,metrics,people,web}/**", "!$test"]
          list-mode: lax
          deny: &services [{pkg: mien/internal/service/, desc: imports point down the layers}]
          allow:
            [mien/internal/service/daemon, mien/internal/service/cameras, mien/internal/service/doctor, mien/internal/service/doorstep,
             mien/internal/service/events, mien/internal/service/keyboard, mien/internal/service/login, mien/internal/service/osdp,
             mien/internal/service/pam, mien/internal/service/settings, mien/internal/service/wiegand]
        doorstep:
          files: ["**/internal/service/doorstep/**", "!$test"]
          list-mode: lax
          deny: *services
          allow: [mien/internal/service/daemon, mien/internal/service/cameras]
        daemon:
          files: ["**/internal/service/daemon/**", "!$test"]
          list-mode: lax
          deny: *services
          allow: [mien/internal/service/cameras, mien/internal/service/events, mien/internal/service/settings]
        service-parts:
          files: ["**/internal/service/{caller,cameras,doctor,events,keyboard,login,osdp,pam,settings,wiegand}/**", "!$test"]
          list-mode: lax
          deny: *services
          allow: [mien/internal/service/events]
        realtime:
          files: ["**/realtime/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/realtime, mien/enroll, mien/capture, mien/solver, mien/config, mien/api, mien/internal/support]
        enroll:
          files: ["**/enroll/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/enroll, mien/capture, mien/solver, mien/config, mien/api, mien/internal/support]
        capture:
          files: ["**/capture/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/capture, mien/solver, mien/config, mien/api, mien/internal/support]
        solver:
          files: ["**/solver/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: mien/, desc: imports point down the layers}
            - {pkg: io, desc: solvers do no I/O}
            - {pkg: log, desc: solvers do no I/O}
            - {pkg: net, desc: solvers do no I/O}
            - {pkg: os, desc: solvers do no I/O}
            - {pkg: syscall, desc: solvers do no I/O}
          allow: [mien/solver]
        config:
          files: ["**/config/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/api, mien/internal/support/files]
        support:
          files: ["**/internal/support/**", "**/systemd/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/api]
        api:
          files: ["**/api/*.go", "!$test"]
          deny: *mien
