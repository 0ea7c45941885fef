# Knits lecture.Rmd in the scratch folder that running.py names, and says where it stopped.
local({
  scratch <- commandArgs(trailingOnly = TRUE)[1]
  at <- function(name) file.path(scratch, name)
  fail <- function(message) {
    writeLines(enc2utf8(message), at("error"), useBytes = TRUE)
    quit(status = 1)
  }
  if (!l10n_info()$`UTF-8`) suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
  if (!requireNamespace("knitr", quietly = TRUE)) fail("knitr is not installed; run install.packages('knitr')")
  source(at("names.R"), encoding = "UTF-8")
  reached <- function(index) {
    writeLines(as.character(index), at("reached"))
    ""
  }
  # Attached, so that a chunk that clears the workspace leaves it be.
  attach(list(.slidegen_reached = reached), name = "slidegen")
  options(knitr.duplicate.label = "allow")
  knitr::opts_knit$set(root.dir = getwd(), rmarkdown.pandoc.to = "html")
  knitr::render_markdown()
  knitr::opts_chunk$set(error = FALSE, fig.cap = "", fig.retina = 2, cache.path = at("cache/"))
  knitr::opts_hooks$set(fig.path = function(options) {
    options$fig.path <- at("figures/")
    options
  })
  # Given as text, so that a chunk's `file` is looked for beside the lecture.
  lecture <- readLines(at("lecture.Rmd"), encoding = "UTF-8")
  tryCatch(
    knitr::knit(text = lecture, output = at("lecture.md"), quiet = TRUE, envir = globalenv()),
    error = function(error) fail(conditionMessage(error))
  )
})
