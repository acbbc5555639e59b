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
      - uses: actions/checkout@v5
      - run: ${{ matrix.command }}

  archives:
    runs-on: ubuntu-24.04
    # An old system, since the programs need a C library as new as the one they are built with.
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: scripts/release.sh
      - run: scripts/check-release.sh
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: target/dist

  release:
    if: github.ref_type == 'tag'
    needs: [test, archives]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: archives
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
