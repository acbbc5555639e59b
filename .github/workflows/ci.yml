name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, command: scripts/test.sh }
          - { os: macos-15, command: scripts/test.sh }
          - { os: windows-2025, command: cargo test --locked --workspace }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - run: ${{ matrix.command }}

  archives:
    runs-on: ubuntu-24.04
    # An old system, since the programs need a C library as new as the one they are built with.
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: scripts/release.sh
      - run: scripts/check-release.sh
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: target/dist/damengine-*

  macos-archive:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: scripts/release.sh macos
      - run: scripts/check-release.sh macos
      - uses: actions/upload-artifact@v7
        with:
          name: macos-archive
          path: target/dist/damengine-*

  python-source:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - run: pipx run build --sdist --outdir dist python
      - run: pipx run twine check --strict dist/*
      - uses: actions/upload-artifact@v7
        with:
          name: python-source
          path: dist

  # The wheels are built from the source archive, which shows that it is complete.
  wheels:
    needs: python-source
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: python-source
      - run: pipx run 'cibuildwheel==4.*' --output-dir dist damengine-*.tar.gz
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [test, archives, macos-archive, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum damengine-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
