# A GitHub Actions workflow that fuzzes the programs under rules/ in four shards. Copy it to
# .github/workflows/fuzz.yml, and fill in FLANG_SOURCE.
name: fuzz

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"

env:
  # What pip installs: git+URL@COMMIT, or the URL or path of a wheel. It is built once, and then cached.
  FLANG_SOURCE: ""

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
      - uses: actions/checkout@v7
      - uses: actions/cache/restore@v6
        id: built
        with:
          path: ~/flang-wheel
          key: flang-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('.github/workflows/fuzz.yml') }}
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
        run: |
          python3 -m venv ~/flang
          ~/flang/bin/pip install --quiet ~/flang-wheel/*.whl
          echo ~/flang/bin >> "$GITHUB_PATH"
      # Failures that you commit to fuzz-corpus/ are replayed first on every later run.
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          SECONDS_TO_RUN: ${{ github.event_name == 'schedule' && 1800 || 60 }}
        run: flang fuzz rules --shard "$SHARD" --time "$SECONDS_TO_RUN" --corpus fuzz-corpus --junit fuzz-report.xml
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: fuzz-shard-${{ matrix.shard }}
          path: |
            fuzz-corpus
            fuzz-report.xml
