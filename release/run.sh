#!/usr/bin/env bash
# The Action's second step: runs ralph-book with the words of $COMMAND, and has its findings printed
# as annotations.
set -euo pipefail

# xargs splits words and understands quotes, but unlike a shell it expands nothing.
lines=$(xargs printf '%s\n' <<<"$COMMAND")
words=()
while IFS= read -r word; do
  words+=("$word")
done <<<"$lines"

case ${words[0]} in
  build | check | doctor | verify)
    if [[ " ${words[*]}" != *" --format"* ]]; then
      words=("${words[0]}" --format github "${words[@]:1}")
    fi
    ;;
esac
exec ralph-book "${words[@]}"
