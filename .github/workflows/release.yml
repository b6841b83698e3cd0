# Builds the wheels, the npm package, the archives and the VS Code extensions for a tag, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        # Each is the oldest system for which Z3 has a wheel and GitHub a runner or an image.
        include:
          - runner: ubuntu-24.04
            image: quay.io/pypa/manylinux_2_28_x86_64
            build-args: --compatibility manylinux_2_28
          - runner: ubuntu-24.04-arm
            build-args: --compatibility manylinux_2_39
          - runner: macos-15
          - runner: macos-15-intel
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.image }}
    defaults:
      run:
        shell: bash
    env:
      MACOSX_DEPLOYMENT_TARGET: "13.0"
      MATURIN_PEP517_ARGS: ${{ matrix.build-args }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - if: ${{ !matrix.image }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: ${{ matrix.image }}
        name: Set up Rust and Python in the image
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp311-cp311/bin >> "$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Build
        run: |
          python3 -m pip wheel --no-deps --wheel-dir dist .
          scripts/archive --out dist
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - name: Package the VS Code extension with this server inside
        working-directory: editors/vscode
        run: |
          mkdir server
          tar -xzf ../../dist/*.tar.gz -C server --strip-components 1
          npm install --no-package-lock
          npm run package -- --target "$(node -p 'process.platform + "-" + process.arch')" --out ../../dist
      - name: Try what was built
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install dist/*.whl
          "$RUNNER_TEMP/venv/bin/flang" check --proof examples/pricing-service/pricing.flang
          "$RUNNER_TEMP/venv/bin/python" -m unittest discover -s examples/pricing-service/python
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          "$RUNNER_TEMP/bin/flang" check --proof --no-cache examples/pricing-service/pricing.flang
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - name: Build
        run: |
          rustup target add wasm32-unknown-unknown
          mkdir dist
          npm pack ./wasm --pack-destination dist
      - uses: actions/upload-artifact@v7
        with:
          name: npm
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [native, npm]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." dist/*
