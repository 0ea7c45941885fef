# The scenarios, and bayesrules where it is not installed. Both ask r_bridge.py for their values.

quoted <- function(text) {
  text <- gsub("([\\\\\"])", "\\\\\\1", enc2utf8(as.character(text)))
  paste0("\"", gsub("\n", "\\n", text, fixed = TRUE), "\"")
}

as_code <- function(value) {
  if (inherits(value, "slidegen_held")) return(sprintf("held(%d)", attr(value, "index")))
  if (is.null(value)) return("NULL")
  if (is.expression(value)) return(paste(deparse(value), collapse = " "))
  if (!is.atomic(value) || anyNA(value)) stop("only numbers and text, with no NA, can be given here", call. = FALSE)
  items <- if (is.numeric(value)) sprintf("%.17g", as.double(value)) else if (is.logical(value)) value else quoted(value)
  sprintf("c(%s)", paste(items, collapse = ", "))
}

as_call <- function(name, arguments) {
  keys <- if (is.null(names(arguments))) "" else ifelse(nzchar(names(arguments)), paste(names(arguments), "= "), "")
  sprintf("%s(%s)", name, paste0(keys, vapply(arguments, as_code, ""), collapse = ", "))
}

read_value <- function(path) eval(parse(path, encoding = "UTF-8", keep.source = FALSE), environment(read_value))

ask <- function(name, ...) {
  # Named by process, since a chunk may fork.
  file <- function(suffix) at(paste0(Sys.getpid(), suffix))
  writeLines(as_call(name, list(...)), file(".asking"), useBytes = TRUE)
  file.rename(file(".asking"), file(".question"))
  while (!file.exists(file(".answer"))) Sys.sleep(0.001)
  on.exit(unlink(file(".answer")))
  read_value(file(".answer"))
}

held <- function(index) structure(list(), index = index, known = new.env(), class = "slidegen_held")
method <- function(index) function(...) ask("call", held(index), ...)
part <- function(x, name) {
  known <- attr(x, "known")
  if (!exists(name, known, inherits = FALSE)) known[[name]] <- ask("part", x, name)
  known[[name]]
}
registerS3method("$", "slidegen_held", part)
registerS3method("[[", "slidegen_held", part)
registerS3method("print", "slidegen_held", function(x, ...) cat(ask("text", x), "\n", sep = ""))
registerS3method("as.character", "slidegen_held", function(x, ...) ask("text", x))
# Or else R would take it for an empty list, and give numeric(0) or NA.
no_number <- function(...) stop("this is no number; take a part of it, as in calls$posterior$mean", call. = FALSE)
for (generic in c("Ops", "Math", "Summary", "mean")) registerS3method(generic, "slidegen_held", no_number)

# A plot is kept as its call, which slidegen draws.
plot_call <- function(code) structure(code, class = "slidegen_plot")
registerS3method("print", "slidegen_plot", function(x, ...) cat(PLOT_MARK, unclass(x), "\n", sep = ""))

add_layer <- function(e1, e2) {
  if (missing(e2)) return(base::`+`(e1))
  if (!inherits(e1, "slidegen_plot")) return(base::`+`(e1, e2))
  layer <- substitute(e2)
  name <- sub("^ggplot2::", "", deparse(layer[[1]]))
  if (startsWith(name, "theme")) return(e1)
  if (!name %in% c("labs", "xlab", "ylab", "ggtitle")) stop(name, "() on this plot needs the package bayesrules", call. = FALSE)
  plot_call(paste(unclass(e1), "+", as_call(name, lapply(as.list(layer)[-1], eval, parent.frame()))))
}

stand_ins <- function(lecture) {
  idle <- function(...) invisible()
  found <- sapply(lecture$idle, function(name) idle)
  absent <- "xaringanExtra"
  if (!nzchar(system.file(package = "bayesrules"))) {
    absent <- c(absent, "bayesrules")
    found <- c(found, sapply(lecture$bayesrules, function(name) {
      force(name)
      if (startsWith(name, "plot_")) function(...) plot_call(as_call(name, list(...))) else function(...) ask(name, ...)
    }))
  }
  loader <- function(real) function(package, ...) {
    call <- sys.call()
    if (!missing(package) && as.character(substitute(package))[1] %in% absent) return(invisible(TRUE))
    call[[1]] <- real
    eval.parent(call)
  }
  c(found, library = loader(quote(base::library)), require = loader(quote(base::require)), `::` = function(package, name) {
    package <- as.character(substitute(package))
    name <- as.character(substitute(name))
    if (package %in% absent && name %in% names(found)) found[[name]] else getExportedValue(package, name)
  })
}
