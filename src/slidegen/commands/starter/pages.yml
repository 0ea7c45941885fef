# Publishes the public edition at each push. Once, in the repository: Settings > Pages > Source > GitHub Actions.
# The lectures hold your notes and solutions, so keep the repository itself private.
name: Publish slides

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

env:
  # Always an address: the name slidegen on PyPI belongs to another project.
  SLIDEGEN_SOURCE: SOURCE_ADDRESS
  # The folder that holds content/, from the top of the repository.
  COURSE: .

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          lfs: true
      - uses: astral-sh/setup-uv@v10.0.1
      - run: uvx --from "${SLIDEGEN_SOURCE:?set it to the git address of slidegen}" slidegen build --pdf -- "$COURSE"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ env.COURSE }}/build/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
