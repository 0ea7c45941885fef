"""From the slide tree to HTML: Markdown, steps, links, TeX and pages."""
