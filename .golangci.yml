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
          files: ["!$test", "!**/cmd/miend/**", "!**/cmd/mien-lab/**", "!**/capture/camera/**", "!**/capture/face/**", "!**/internal/support/opencv/**"]
          deny:
            - {pkg: mien/capture/camera, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/capture/face, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/internal/support/opencv, desc: only miend and mien-lab link OpenCV}
            - {pkg: gocv.io, desc: only miend and mien-lab link OpenCV}
        fixture:
          files: ["!$test"]
          deny:
            - {pkg: mien/internal/dev/fixture, desc: it is for tests}
        client:
          files: ["**/cmd/mien/**", "!$test"]
          list-mode: lax
          deny: &mien [{pkg: mien/, desc: imports point down the layers}]
          allow: [mien/api, mien/internal/support/cli, mien/internal/service/doctor, mien/internal/support/files]
        services:
          files: ["**/internal/{door,fleet,metrics,web}/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/internal/service/daemon, mien/enroll, mien/capture, mien/config, mien/api, mien/internal/support/files, mien/internal/support/parallel]
        daemon:
          files: ["**/internal/{daemon,doctor,login}/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow:
            [mien/internal/service/doctor, mien/internal/service/login, mien/realtime, mien/enroll, mien/capture, mien/config,
             mien/api, mien/internal/support/files, mien/internal/support/parallel, mien/internal/support/watch]
        lab:
          files: ["**/internal/{lab,spoof}/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow:
            [mien/internal/lab/spoof, mien/realtime, mien/enroll, mien/capture, mien/solver, mien/config,
             mien/api, mien/internal/support/files, mien/internal/support/parallel]
        realtime:
          files: ["**/realtime/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/realtime, mien/enroll, mien/capture, mien/solver, mien/config, mien/api, mien/internal/support/parallel]
        enroll:
          files: ["**/enroll/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/enroll, mien/capture, mien/solver, mien/config, mien/api, mien/internal/support/files, mien/internal/support/parallel]
        capture:
          files: ["**/capture/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/capture, mien/solver, mien/config, mien/internal/support/opencv, mien/internal/support/files, mien/internal/support/parallel]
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
        bottom:
          files: ["**/api/**", "**/internal/support/files/**", "**/internal/support/parallel/**", "**/internal/support/watch/**", "**/systemd/**", "!$test"]
          deny: *mien
