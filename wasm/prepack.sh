#!/usr/bin/env bash
# Makes what `npm pack` packs beside flang.mjs: the module, the declarations and the licences.
set -euo pipefail
cd "$(dirname "$0")"
# Standard output is npm's, for the name of the package.
exec >&2

./build.sh
[[ -d node_modules ]] || npm install --no-package-lock --no-audit --no-fund
npx tsc --ignoreConfig flang.mjs --allowJs --declaration --emitDeclarationOnly --strict --skipLibCheck \
  --module nodenext --target es2022 --types node
cp ../LICENSE-MIT ../LICENSE-APACHE .
python3 ../scripts/licences.py --target wasm32-unknown-unknown flang-wasm >THIRD-PARTY-LICENSES.txt
