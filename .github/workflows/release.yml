# A tag such as v0.1.0 becomes a draft release with an installer for each system.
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

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, as a program runs only on a C library as new as its builder's.
          - { runner: ubuntu-22.04, kinds: deb appimage }
          - { runner: macos-15, kinds: dmg }
          - { runner: macos-15-intel, kinds: dmg }
          - { runner: windows-2025, kinds: nsis }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -qF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: scripts/package ${{ matrix.kinds }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/installers/*
          if-no-files-found: error
      - name: Install the keyring that the tests use
        if: runner.os == 'Linux'
        run: sudo apt-get install -y gnome-keyring dbus-x11
      - run: cargo test --release --workspace --locked

  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum Askfirst* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes Askfirst* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
