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
      # If the lectures have R or Python of their own, one of these gets its results on the site:
      # - For .qmd files, run quarto render with `freeze: auto`, and commit _freeze/. Nothing runs here.
      # - Add `SLIDEGEN_RUN_CODE: 1` under env above. For Python's packages, write `uvx --with pandas` below.
      #   For R, take the # off these lines, and list the packages that the lectures load.
      # - uses: r-lib/actions/setup-r@v2
      #   with:
      #     use-public-rspm: true
      # - run: Rscript -e 'install.packages(c("knitr", "ggplot2"))'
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
