# What Linux cannot test: MSVC, Apple's toolchain, and CMake's Visual Studio and Xcode generators.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.generator }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-2022, generator: Visual Studio 17 2022 }
          - { os: windows-2022, generator: Ninja }
          - { os: macos-15, generator: Xcode }
    env:
      CMAKE_GENERATOR: ${{ matrix.generator }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install jinja2 pytest

      # Ninja takes the compiler from the environment, where MinGW would otherwise come first.
      - name: Put MSVC in the environment
        if: matrix.generator == 'Ninja'
        shell: pwsh
        run: |
          $vswhere = "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer\vswhere.exe"
          $studio = & $vswhere -latest -property installationPath
          & "$studio\Common7\Tools\Launch-VsDevShell.ps1" -Arch amd64 -SkipAutomaticLocation
          "CXX=cl", "PATH=$env:PATH", "INCLUDE=$env:INCLUDE", "LIB=$env:LIB" >> $env:GITHUB_ENV

      - name: Build the examples, and follow edits
        run: python -m pytest tests/integration/test_host.py --all -v
