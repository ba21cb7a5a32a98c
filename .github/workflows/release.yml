name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against an old glibc, or musl, whatever the runner has.
          - { target: x86_64-unknown-linux-gnu, glibc: ".2.17", runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, glibc: ".2.17", runner: ubuntu-24.04-arm }
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
          - { target: aarch64-pc-windows-msvc, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      GLIBC: ${{ matrix.glibc }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          pip install cargo-zigbuild ziglang
          cargo zigbuild --locked --release --target "$TARGET$GLIBC"
      # So that the programs need no Visual C++ runtime installed.
      - if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - if: runner.os != 'Linux'
        run: cargo build --locked --release --target "$TARGET"
      - run: python3 scripts/package "target/$TARGET/release" dist "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
      - run: python3 scripts/describe-release dist
      - if: ${{ !endsWith(matrix.target, 'musl') }}
        run: scripts/check-packages dist
      - if: endsWith(matrix.target, 'musl')
        run: >-
          docker run --rm --init --volume "$PWD:/fgd:ro" alpine:3
          sh -c 'apk add bash curl git npm python3 unzip && /fgd/scripts/check-packages /fgd/dist'

  release:
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: artifacts
      # One after another, because each holds the npm package that picks among the others.
      - run: mkdir dist && for system in artifacts/*; do cp "$system"/* dist; done
      - run: scripts/describe-release dist
      - run: scripts/check-manifests dist "$RUNNER_TEMP/tools"
      - run: pipx run check-jsonschema --schemafile "$(jq -r '.["$schema"]' dist/server.json)" dist/server.json
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
