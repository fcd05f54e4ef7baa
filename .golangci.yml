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
          files: ["!$test", "!**/cmd/miend/**", "!**/cmd/mien-lab/**", "!**/capture/camera/**", "!**/capture/face/**", "!**/internal/opencv/**"]
          deny:
            - {pkg: mien/capture/camera, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/capture/face, desc: only miend and mien-lab link OpenCV}
            - {pkg: mien/internal/opencv, desc: only miend and mien-lab link OpenCV}
            - {pkg: gocv.io, desc: only miend and mien-lab link OpenCV}
        fixture:
          files: ["!$test"]
          deny:
            - {pkg: mien/internal/fixture, desc: it is for tests}
        client:
          files: ["**/cmd/mien/**", "!$test"]
          list-mode: lax
          deny: &mien [{pkg: mien/, desc: imports point down the layers}]
          allow: [mien/internal/api, mien/internal/cli, mien/internal/doctor, mien/internal/files]
        services:
          files: ["**/internal/{door,fleet,metrics,web}/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/internal/daemon, mien/enroll, mien/capture, mien/config, mien/internal/api, mien/internal/files, mien/internal/parallel]
        daemon:
          files: ["**/internal/{daemon,doctor,login}/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow:
            [mien/internal/doctor, mien/internal/login, mien/realtime, mien/enroll, mien/capture, mien/config,
             mien/internal/api, mien/internal/files, mien/internal/parallel, mien/internal/watch]
        lab:
          files: ["**/internal/{lab,spoof}/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow:
            [mien/internal/spoof, mien/realtime, mien/enroll, mien/capture, mien/solver, mien/config,
             mien/internal/api, mien/internal/files, mien/internal/parallel]
        realtime:
          files: ["**/realtime/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/realtime, mien/enroll, mien/capture, mien/solver, mien/config, mien/internal/api, mien/internal/parallel]
        enroll:
          files: ["**/enroll/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/enroll, mien/capture, mien/solver, mien/config, mien/internal/api, mien/internal/files, mien/internal/parallel]
        capture:
          files: ["**/capture/**", "!$test"]
          list-mode: lax
          deny: *mien
          allow: [mien/capture, mien/solver, mien/config, mien/internal/opencv, mien/internal/files, mien/internal/parallel]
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
          allow: [mien/internal/api, mien/internal/files]
        bottom:
          files: ["**/internal/api/**", "**/internal/files/**", "**/internal/parallel/**", "**/internal/watch/**", "**/systemd/**", "!$test"]
          deny: *mien
