#!/usr/bin/env bash
# Prints the licence notices of every crate that is linked into the programs for one target.
# Usage: release/notices.sh TARGET. Needs jq.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$1

linked=$(cargo tree --locked --target "$target" --edges normal,no-proc-macro --prefix none \
  --format '{p}' | cut -d ' ' -f 1,2 | sort -u)

# One line for each crate. On Windows, jq ends its lines with CR.
crates() {
  cargo metadata --locked --format-version 1 --filter-platform "$target" |
    jq -r --arg linked "$linked" '
      ($linked | split("\n")) as $names
      | .packages[]
      | select(.source != null and ("\(.name) v\(.version)" | IN($names[])))
      | [.name, .version, .license // "see below", .repository // "not given",
         (.manifest_path | gsub("\\\\"; "/")), (.authors | join(", "))]
      | @tsv' | tr -d '\r'
}

echo "# The crates in ralph-book, and their licences"
crates | while IFS=$'\t' read -r name version licence repository manifest authors; do
  printf '\n## %s %s\n\nLicence: %s\nSource: %s\n' "$name" "$version" "$licence" "$repository"
  if [ -n "$authors" ]; then
    printf 'Authors: %s\n' "$authors"
  fi
  # The whole folder is searched, since a crate may carry a C library such as Oniguruma.
  find "$(dirname "$manifest")" -type f ! -name '*.rs' \
    \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'copyright*' -o -iname 'notice*' \) |
    sort | while read -r file; do
    printf '\n'
    cat "$file"
  done
done
