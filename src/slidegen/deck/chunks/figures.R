# Draws each figure for its room on the slide. The page is small and then enlarged, so that
# text and lines grow together, in base graphics and ggplot2 alike.

fit_to_room <- function(options) {
  room <- options$slidegen.room
  asked <- c(as.character(options$out.width), "100%")[1]
  pixels <- suppressWarnings(as.numeric(sub("(%|px)$", "", asked))) * if (endsWith(asked, "%")) room[1] / 100 else 1
  width <- min(room[1], pixels, na.rm = TRUE)
  height <- min(room[2], width)
  given <- c(options$fig.width[1], options$fig.height[1])
  # The author's sizes give the shape. A height alone is for Quarto's usual width.
  shape <- if (!is.null(options$fig.asp)) options$fig.asp else given[2] / if (is.na(given[1])) 10 else given[1]
  if (!is.na(shape)) {
    height <- min(room[2], width * shape)
    if (!is.na(given[1]) || !is.null(options$fig.asp)) width <- height / shape
  }
  # R refuses a page that its margins alone would fill.
  width <- max(width, 220)
  height <- max(height, 260)
  per_inch <- lecture$font_size * 72 / 11.5
  # Panels with margins of their own would not fit a small page.
  if (any(grepl("\\b(mar|mai|oma) *=|\\blayout\\(", options$code))) per_inch <- per_inch * 0.7
  options[c("fig.width", "fig.height", "slidegen.width")] <- list(width / per_inch, height / per_inch, round(width))
  options$fig.asp <- NULL
  options$fig.path <- at(sprintf("figures/%d-", options$slidegen.job))
  options$cache <- FALSE
  options$dpi <- 2 * per_inch
  options
}

narrow_margins <- function(before) {
  if (before) graphics::par(mar = c(3.2, 3.4, 1.6, 0.8), mgp = c(2.1, 0.6, 0), tcl = -0.3, cex.axis = 0.9, cex.main = 1)
  NULL
}

vector_device <- function() {
  draws <- function() {
    grDevices::svg(at("trial.svg"))
    grDevices::dev.off()
    TRUE
  }
  # A Mac without XQuartz claims cairo, and only warns when it cannot load it.
  if (tryCatch(draws(), condition = function(...) FALSE)) "svg" else if (nzchar(system.file(package = "svglite"))) "svglite" else "png"
}
