version: 2
project_name: skein

before:
  hooks:
    - go run ./internal/manual build
    - sh -c 'gzip -9nf build/man/*.1'

builds:
  - main: ./cmd/skein
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X skein/internal/cli.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - { src: build/man, dst: man }
      - { src: build/completions, dst: completions }

nfpms:
  - formats: [deb]
    maintainer: The skein authors
    description: Find, resume, fork and carry the sessions of coding-agent CLIs
    license: MIT
    section: devel
    recommends: [git, tmux]
    suggests: [less, openssh-client]
    contents:
      - { src: build/man/*.gz, dst: /usr/share/man/man1/ }
      - { src: build/completions/skein.bash, dst: /usr/share/bash-completion/completions/skein }
      - { src: build/completions/_skein, dst: /usr/share/zsh/vendor-completions/_skein }
      - { src: build/completions/skein.fish, dst: /usr/share/fish/vendor_completions.d/skein.fish }
      - { src: docs/*.md, dst: /usr/share/doc/skein/ }
      - { src: LICENSE, dst: /usr/share/doc/skein/copyright }

release:
  disable: true # it only writes dist/, so it needs no remote and no token

changelog:
  disable: true # see CHANGELOG.md
