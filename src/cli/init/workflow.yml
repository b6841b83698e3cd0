# Set the repository variable FLANG_VERIFY_GIT to where flang-verify is cloned from.
name: flang

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The review reads the base of the pull request.
          fetch-depth: 0
      - name: Install flang
        env:
          SOURCE: ${{ vars.FLANG_VERIFY_GIT }}
        run: cargo install --locked --git "${SOURCE:?set the repository variable FLANG_VERIFY_GIT}" flang-verify
      - name: Prove every claim
        run: flang check rules --proof
      # Failures that you commit to fuzz-corpus/ are replayed first on every later run.
      - name: Test the claims on generated inputs
        run: flang fuzz rules --corpus fuzz-corpus
      - name: Refuse a weakened claim
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: flang review --git "$BASE" rules
