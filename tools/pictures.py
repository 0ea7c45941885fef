"""Takes the pictures in docs/img from real builds: the gallery's lines, and four slides of the example."""

import io
import re
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from viewer import viewer

from slidegen.site.build import build
from slidegen.site.course import find_course
from slidegen.site.options import Options

ROOT = Path(__file__).parents[1]
SHOWCASE = ("Prior, likelihood, posterior", "What shape and rate do", "Deriving the posterior", "Try it")
GO_TO = "title => Reveal.slide(Reveal.getSlides().findIndex(s => s.textContent.includes(title)), 0, 99)"


def save(picture: Image.Image, name: str, width: int) -> None:
    picture.thumbnail((width, width), Image.Resampling.LANCZOS)
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        ROOT / "docs/img" / name, optimize=True
    )


def main() -> None:
    gallery = (ROOT / "docs/gallery.md").read_text(encoding="utf-8")
    lines = re.findall(r"`(\{\{.*\}\})`\n\n!\[.*\]\(img/(.*)\)", gallery)
    with tempfile.TemporaryDirectory() as folder, viewer() as page:
        content = shutil.copytree(ROOT / "content", Path(folder, "content"))
        header = gallery.split("```markdown\n")[1].split("```")[0]
        (content / "gallery.md").write_text(header + "\n---\n".join(line for line, _ in lines))
        assert not build(find_course(Path(folder)), Options()).errors
        page.goto(Path(folder, "build/site/gallery/index.html").as_uri())
        for index, (_, name) in enumerate(lines):
            page.evaluate(f"Reveal.slide({index}, 0, 11)")  # past every last step, but for a walk's
            save(
                Image.open(
                    io.BytesIO(page.locator(".present .slide-block").screenshot(animations="disabled"))
                ),
                name,
                760,
            )
        sheet = Image.new("RGB", (2 * 1210 + 30, 2 * 681 + 30), "#c4cad3")
        page.goto(Path(folder, "build/site/04-gamma-poisson/index.html").as_uri())
        for index, title in enumerate(SHOWCASE):
            page.evaluate(GO_TO, title)
            shot = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
            sheet.paste(shot, (10 + index % 2 * 1220, 10 + index // 2 * 691))
        save(sheet, "slides.png", 1500)


if __name__ == "__main__":
    main()
