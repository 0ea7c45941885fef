"""Stated limits, each far above real use. docs/limits.md lists them."""

import os

TEXT_BYTES = 5_000_000
DATA_BYTES = 50_000_000
ASSET_BYTES = 100_000_000  # GitHub refuses larger files
HEADER_CHARS = 200_000
YAML_NODES = 100_000  # counted with aliases expanded
SLIDES = 5_000
SLIDE_CHARS = 200_000  # of Markdown; a formula, tag or block of code counts as 20
MACROS = 1_000
NESTING = 40  # classes, lists, HTML, YAML, R and density formulas
INCLUDE_DEPTH = 20
TEMPLATE_CHARS = 10_000_000
TEMPLATE_TAGS = 30_000
TEMPLATE_STEPS = 500_000  # loop rounds, calls and includes
BLOCK_CHARS = 20_000  # one paragraph, formula or R statement
BRACKETS = 200  # square brackets and emphasis marks in one paragraph
PANELS = 36
CURVES = 60
FIGURES = 2_000
ROUNDS = 60  # of one vary
VECTOR = 100_000
DRAWS = 1_000_000  # of one call, over all its chains
CHAINS = 8
SAMPLED_UNKNOWNS = 30
SAMPLER_STEPS = 400_000  # proposals, full conditionals or leaps, one after another
SAVED_BYTES = 200_000_000  # all the files of a run that another program saved
SAVED_CHAINS = 64
SAVED_COLUMNS = 100_000
MODEL_LINES = 60
MODEL_ROWS = 50_000
OBSERVATIONS = 2_000_000
CODE_SECONDS = 120


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
