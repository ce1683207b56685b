name: Page

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # In another repository, replace `--path .` by `--git` and the address of ralph-book.
      - run: cargo install --locked --path .
      - run: ralph-book check --strict --format github
      - run: ralph-book build --out _site --strict
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _site

  publish:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
