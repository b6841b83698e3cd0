# A GitHub Actions workflow that fuzzes the programs under rules/ in four shards. Copy it to
# .github/workflows/, and set the repository variable FLANG_VERIFY_GIT to where flang-verify is cloned from.
name: fuzz

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Install flang
        env:
          SOURCE: ${{ vars.FLANG_VERIFY_GIT }}
        run: cargo install --locked --git "$SOURCE" flang-verify
      # Failures that you commit to fuzz-corpus/ are replayed first on every later run.
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          SECONDS_TO_RUN: ${{ github.event_name == 'schedule' && 1800 || 60 }}
        run: flang fuzz rules --shard "$SHARD" --time "$SECONDS_TO_RUN" --corpus fuzz-corpus --junit fuzz-report.xml
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: fuzz-shard-${{ matrix.shard }}
          path: |
            fuzz-corpus
            fuzz-report.xml
