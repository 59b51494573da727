# Every check that a change must pass. The weekly run finds advisories for code that has not changed.
name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  checks:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # scripts/setup takes the linters and other systems' standard libraries from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Let the sandbox's tests make user namespaces, which Ubuntu restricts
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
      - run: .ci/run

  systems:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    # The tests reach into this release's GNOME Shell.
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/systems

  advisories:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Crates
        run: |
          micromamba create --quiet --yes --prefix "$PWD/.tools/deny" --channel conda-forge cargo-deny=0.19
          .tools/deny/bin/cargo-deny --workspace --locked check advisories
      # Not tests/, which pins old servers on purpose and reaches no installer.
      - name: npm packages that are shipped, or that build what is
        if: ${{ !cancelled() }}
        run: |
          npm audit --prefix ui --package-lock-only --audit-level moderate
          npm audit --prefix packaging --package-lock-only --audit-level moderate
