# Each push builds the installers, and then installs and tries each on its own system. A tag such
# as v0.1.0 also has them signed, and becomes a draft release. docs/releasing.md names the secrets.
name: Release

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program runs only on a C library as new as its builder's, so Linux builds in an old one.
          - { name: linux, runner: ubuntu-24.04, container: "ubuntu:22.04", kinds: deb appimage }
          - { name: macos, runner: macos-15, kinds: dmg }
          - { name: macos-intel, runner: macos-15-intel, kinds: dmg }
          - { name: windows, runner: windows-2025, kinds: nsis }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    env:
      SIGNS_MACOS: ${{ github.ref_type == 'tag' && secrets.APPLE_CERTIFICATE != '' }}
      SIGNS_WINDOWS: ${{ github.ref_type == 'tag' && secrets.WINDOWS_CERTIFICATE != '' }}
      # A container cannot mount the tools that make an AppImage.
      APPIMAGE_EXTRACT_AND_RUN: 1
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
      - if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build, with no secret in reach of any dependency
        run: |
          scripts/setup --package
          PATH=$PATH:$HOME/.cargo/bin cargo build --release --workspace --locked

      - name: Take in the certificate
        if: runner.os == 'Windows' && env.SIGNS_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $taken = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          $tool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" | Select-Object -Last 1
          Add-Content $env:GITHUB_ENV "WINDOWS_CERTIFICATE_SHA1=$(@($taken)[0].Thumbprint)"
          Add-Content $env:GITHUB_ENV "WINDOWS_SIGNTOOL=$($tool.FullName)"
      - name: Pack, sign and notarise
        if: runner.os == 'macOS' && env.SIGNS_MACOS == 'true'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: scripts/package --from target/release ${{ matrix.kinds }}
      - name: Pack
        if: runner.os != 'macOS' || env.SIGNS_MACOS != 'true'
        run: scripts/package --from target/release ${{ matrix.kinds }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: target/installers/*
          if-no-files-found: error

  install:
    # One system's failure to build must not keep the others from being tried.
    if: ${{ !cancelled() }}
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux, runner: ubuntu-24.04, ending: .deb }
          - { name: macos, runner: macos-15, ending: .dmg }
          - { name: windows, runner: windows-2025, ending: -setup.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: installers
      - run: scripts/test-installer installers/*${{ matrix.ending }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.name }}
          path: target/installed-report.txt

  # It does not wait for `install`: a draft is for a person to judge, with those results beside it.
  publish:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: "{linux,macos,macos-intel,windows}"
          merge-multiple: true
      - run: |
          sha256sum Askfirst* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes Askfirst* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
