name: flang

on:
  push:
  pull_request:

env:
  # What pip installs: git+URL@COMMIT, or the URL or path of a wheel. It is built once, and then cached.
  FLANG_SOURCE: ""

permissions:
  contents: read
  security-events: write

defaults:
  run:
    shell: bash

jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # A pull request is checked out as a merge, and the review reads its first parent.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/cache/restore@v6
        id: built
        with:
          path: ~/flang-wheel
          key: flang-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('.github/workflows/flang.yml') }}
      - name: Build flang
        if: steps.built.outputs.cache-hit != 'true'
        run: python3 -m pip wheel --no-deps --wheel-dir ~/flang-wheel -- "${FLANG_SOURCE:?set FLANG_SOURCE in this workflow}"
      # Saved at once, since the cache of a job that fails would be dropped.
      - uses: actions/cache/save@v6
        if: steps.built.outputs.cache-hit != 'true'
        with:
          path: ~/flang-wheel
          key: ${{ steps.built.outputs.cache-primary-key }}
      - name: Install flang
        id: install
        run: |
          python3 -m venv ~/flang
          ~/flang/bin/pip install --quiet ~/flang-wheel/*.whl
          echo ~/flang/bin >> "$GITHUB_PATH"
      - name: Prove every claim
        run: flang check rules --proof --sarif flang.sarif --markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Refuse a weakened claim
        if: ${{ !cancelled() && steps.install.outcome == 'success' && github.event_name == 'pull_request' }}
        run: flang review --git HEAD^1 rules
      - name: Show what behaves differently
        if: ${{ !cancelled() && steps.install.outcome == 'success' && github.event_name == 'pull_request' }}
        # A changed body that the prover cannot compare is for the reviewer, and fails nothing.
        continue-on-error: true
        run: flang review --git HEAD^1 --behaviour --markdown rules | tee -a "$GITHUB_STEP_SUMMARY"
      # Failures that you commit to fuzz-corpus/ are replayed first on every later run.
      - name: Test the claims on generated inputs
        run: flang fuzz rules --corpus fuzz-corpus
      - name: Show the findings beside the code
        if: ${{ !cancelled() && hashFiles('flang.sarif') != '' }}
        # A private repository may have no code scanning.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: flang.sarif
