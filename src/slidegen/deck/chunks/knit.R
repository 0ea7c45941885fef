# Knits the jobs in the scratch folder that running.py names, and writes a line of JSON as each one ends.
local({
  folders <- commandArgs(trailingOnly = TRUE)
  at <- function(name) file.path(folders[1], name)
  if (!l10n_info()$`UTF-8`) suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
  if (!requireNamespace("knitr", quietly = TRUE)) {
    cat("knitr is not installed; run install.packages('knitr')")
    quit(status = 1)
  }
  PLOT_MARK <- "slidegen-plot:"
  for (file in c("bridge.R", "figures.R")) source(file.path(folders[2], file), local = TRUE)
  lecture <- read_value(at("lecture.R"))
  list2env(lecture$names, globalenv())
  # Attached too, so that a chunk that clears the workspace leaves them be.
  ours <- attach(c(lecture$names, stand_ins(lecture)), name = "slidegen", warn.conflicts = FALSE)

  # Whatever knitr writes outside these marks is Markdown.
  output <- function(...) paste0("\036[", paste(quoted(gsub("\036", "", c(...))), collapse = ","), "]\036")
  printed <- function(x, options) {
    lines <- strsplit(paste(x, collapse = ""), "\n", fixed = TRUE)[[1]]
    is_plot <- grepl(PLOT_MARK, lines, fixed = TRUE)
    text <- paste0(lines[!is_plot], "\n", collapse = "")
    plots <- vapply(sub(paste0(".*", PLOT_MARK), "", lines[is_plot]), function(code) output("plot", code), "")
    paste(c(if (identical(options$results, "asis")) text else output("console", text), plots), collapse = "")
  }
  drawn <- function(x, options) {
    own <- function(name) paste(options[[name]][1][!is.na(options[[name]][1])], collapse = "")
    is_ours <- startsWith(x, at("figures"))
    output(if (is_ours) "file" else "link", x, if (is_ours) options$slidegen.width else "", own("fig.cap"), own("fig.alt"))
  }
  failure <- NULL
  evaluate <- function(..., stop_on_error) {
    # Where the subset has a result, R need only set what it can: a missing package is no reason to stop.
    results <- evaluate::evaluate(..., stop_on_error = if (job$is_spare) 0L else stop_on_error)
    errors <- Filter(function(result) inherits(result, "error"), results)
    if (job$is_spare && length(errors)) failure <<- errors[[1]]
    results
  }
  options(knitr.duplicate.label = "allow", knitr.table.format = "pipe")
  knitr::opts_knit$set(root.dir = getwd(), rmarkdown.pandoc.to = "html")
  knitr::render_markdown()
  knitr::knit_hooks$set(
    source = function(x, options) output("source", paste(x, collapse = "\n")),
    output = printed, warning = printed, message = printed, error = printed, plot = drawn,
    chunk = function(x, options) x, evaluate = evaluate, slidegen.margins = narrow_margins
  )
  knitr::opts_chunk$set(error = FALSE, fig.width = NA, fig.height = NA, dev = vector_device(), slidegen.margins = TRUE)
  knitr::opts_hooks$set(slidegen.room = fit_to_room)

  job <- NULL
  knit_job <- function() {
    failure <<- NULL
    # Only here, since it slows all arithmetic.
    if (any(vapply(lecture$bayesrules, grepl, NA, job$text, fixed = TRUE))) {
      ours$`+` <- add_layer
      on.exit(rm("+", envir = ours))
    }
    text <- tryCatch(knitr::knit_child(text = job$text, quiet = TRUE, envir = globalenv()), error = function(error) {
      failure <<- error
      ""
    })
    parts <- strsplit(paste0(text, "\n"), "\036", fixed = TRUE)[[1]]
    is_markdown <- seq_along(parts) %% 2 == 1
    parts[is_markdown] <- sprintf("[\"markdown\",%s]", quoted(parts[is_markdown]))
    error <- if (is.null(failure)) "" else sprintf(",\"line\":-1,\"error\":%s", quoted(paste("R:", conditionMessage(failure))))
    results <- file(at("results"), "ab")
    writeLines(sprintf("{\"outputs\":[%s]%s}", paste(parts, collapse = ","), error), results, useBytes = TRUE)
    close(results)
  }
  knit_all <- function() {
    for (label in names(lecture$labelled)) knitr::knit_code$set(structure(list(lecture$labelled[[label]]), names = label))
    for (each in lecture$jobs) {
      job <<- each
      knit_job()
    }
    ""
  }
  # Each job is a child of one document, so that it keeps the options of those before it, and fails alone.
  invisible(knitr::knit(text = "`r knit_all()`", quiet = TRUE, envir = environment()))
})
