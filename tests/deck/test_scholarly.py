import pytest
from helpers import contents, picture, words

BIB = r"""% Saved by a reference manager
@string{bj = {Big Journal}}
@article{a, Author = {van der Berg, Ann and Kn{\"o}ll, B.}, title = {On {{Priors}} \& 5% <b>}, journal = bj # " B",
  year = 2001, month = jan, volume = {3}, pages = {1--9}, doi = {10.1/a_b}}
@book{b, author = {Cy Dahl and E. Fox and G. Hu}, title = "Odds", date = {2003-02}, publisher = {Press}}
@misc{secret, author = {{Hidden Team}}, title = {Key}, year = {1999}}
"""
CITING = "---\nbibliography: r.bib\n---\n"


def published(course):
    return b"".join(contents(course.site).values())


def test_a_footnote_appears_with_its_mark(course):
    first, _ = course.slides(
        "One.[^a]\n\n--\n\nTwo.^[Inline $x$.]\n\n--\n\nThree\n---\nEnd\n---\n[^a]: *Far*\naway."
    )
    notes = first.select(".footnote > div")
    assert [(words(note), note.get("data-fragment-index")) for note in notes] == [
        ("1 Far away.", None),
        ("2 Inline x.", "0"),
    ]


def test_private_footnotes_are_not_published(course):
    slide = course.slide(
        "Q[^2] [^4]\n\n.solution[\nA[^1]\n\n[^2]: SECRET\n]\n\n[^1]: SECRET\n\n[^3]: SECRET\n\n    SECRET\n\n[^4]: open .solution[SECRET]\n\n[^5]: SECRET\n???\nSay[^5]"
    )
    assert words(slide) == "Q 1 1 open" and b"SECRET" not in published(course)


def test_each_round_of_a_loop_has_its_own_note(course):
    slides = course.slides("{% for n in [7, 8] %}\nx[^1]\n\n[^1]: is {{ n }}\n---\n{% endfor %}")
    assert list(map(words, slides)) == ["x1 1 is 7", "x1 1 is 8"]


def test_citations_and_their_list(course):
    course.write("r.bib", BIB)
    first, last = course.slides(
        CITING + "[see @a; @b, p. 3], @b [ch. 2], [-@a], me@x.org, \\@me .solution[@secret]"
    )
    assert (
        words(first)
        == "(see van der Berg and Knöll 2001; Dahl et al. 2003, p. 3), Dahl et al. (2003, ch. 2), (2001), me@x.org, @me"
    )
    assert list(map(words, last.select("p"))) == [
        "Dahl, Cy, E. Fox, and G. Hu. 2003. Odds. Press.",
        "van der Berg, Ann, and B. Knöll. 2001. “On Priors & 5% <b>.” Big Journal B 3: 1–9. https://doi.org/10.1/a_b",
    ]
    assert b"Hidden Team" not in published(course)


def test_the_list_goes_in_its_div(course):
    course.write("r.bib", BIB)
    first, _ = course.slides("---\nbibliography: r.bib\nnocite: '@*'\n---\n::: {#refs}\n:::\n---\nEnd")
    assert len(first.select("#refs p")) == 3


@pytest.mark.parametrize("text", ["[@nobody]", "\\eqref{nobody}", "@fig-nobody"])
def test_an_unknown_name_is_an_error_at_its_line(course, text):
    course.write("r.bib", BIB)
    assert course.error(f"{CITING}# T\n\nSee {text}.").startswith("content/a.md:6: error:")


def test_both_editions_number_equations_alike(course):
    text = "$$a \\label{a}$$\n.solution[$$s \\label{s}$$]\n$$u$$\n\n$$b$$ {#eq-b}\n\nSee \\eqref{a}, @eq-b, $\\ref{a}$ and @me."
    for options, tags in (((), ["(1)", "(2)"]), (("--instructor",), ["(1)", "(1a)", "(2)"])):
        slide = course.slide(text, *options)
        assert [tag.get_text() for tag in slide.select(".katex-tag")] == tags
        assert words(slide).endswith("See (1), Equation 2, 1 and @me.")
        assert all(slide.select(link["href"]) for link in slide.select("a"))


def test_figures_and_tables_are_numbered(course):
    course.write("p.svg", picture())
    slide = course.slide(
        "![One](p.svg){#fig-a}\n\n::: {#fig-b}\n![x](p.svg)\n\nTwo\n:::\n\n| a |\n|---|\n| 1 |\n\n: Three {#tbl-c}\n\n@fig-b, @tbl-c"
    )
    assert list(map(words, slide.select("figcaption, a"))) == [
        "Figure 1: One",
        "Figure 2: Two",
        "Table 1: Three",
        "Figure 2",
        "Table 1",
    ]
    assert slide.select("#tbl-c table")


@pytest.mark.parametrize(
    ("text", "lists"),
    [
        ("Which?\nA. one\n--\nB. two", [("A", None, 2)]),
        ("1. one\n   (a) x\n   (b) y\n2. two", [(None, None, 2), ("a", None, 2)]),
        ("i. one\nii. two", [("i", None, 2)]),
        ("A. Gelman wrote", []),
        ("It was read in\n1763. Price sent it.", []),
        ("1. one\n\n$$x$$\n\n1. two", [(None, None, 1), (None, "2", 1)]),
        ("1. one\n\ntext\n\n1. two", [(None, None, 1), (None, None, 1)]),
    ],
)
def test_ordered_lists(course, text, lists):
    found = course.slide(text).select("ol")
    assert [
        (ol.get("type"), ol.get("start"), len(ol.find_all("li", recursive=False))) for ol in found
    ] == lists


def test_tasks(course):
    assert [box.has_attr("checked") for box in course.slide("- [x] a\n- [ ] b").select("li input")] == [
        True,
        False,
    ]


def test_a_loop_among_rows(course):
    assert (
        len(
            course.slide("| n |\n|---|\n{% for n in [1, 2] %}\n| {{ n }} |\n{% endfor %}\n| 3 |").select(
                "table td"
            )
        )
        == 3
    )


def test_tex_from_latex(course):
    slide = course.slide(
        "\\definecolor{sea}{RGB}{0,128,255}\n\n$\\mathbbm{1} \\color{sea} x$\n\\begin{align} a &= b \\\\ \\intertext{so} c &= d \\end{align}"
    )
    assert "𝟙" in words(slide) and "#0080ff" in str(slide)


def test_a_reference_leads_to_its_slide(course, view):
    page = view(course.deck("See \\eqref{e:1}.\n---\nBetween\n---\n$$x \\label{e:1}$$"))
    page.click(".present a")
    page.wait_for_function("Reveal.getIndices().h === 2")


def test_notes_and_labels_in_a_vary(course):
    slide = course.slide(
        "A[^1]\n{% vary n in [5, 6] %}\nB^[is {{ n }}]\n\n$$x = {{ n }} \\label{e}$$\n{% endvary %}\n\n[^1]: out",
        "--strict",
    )
    assert {tag.get_text() for tag in slide.select(".katex-tag")} == {"(1)"}
    assert len(slide.select("#eq-e")) == 1 and "2 is" in words(slide)


def test_a_quarto_lecture_gets_no_slide_for_its_references(course):
    course.write("r.bib", BIB)
    text = "---\nformat: revealjs\nbibliography: r.bib\n---\n## A {#sec-a}\n\n::: {.fragment}\nx[^1]\n:::\n\n[^1]: By @b.\n\n## B\n\n@sec-a"
    first, last = course.slides(text, name="a.qmd")
    assert words(first.select_one(".footnote .fragment")) == "1 By Dahl et al. (2003)."
    assert words(last).startswith("B Slide 1 Dahl, Cy")


def test_a_broken_entry_is_named(course):
    course.write("r.bib", BIB + "@book{bad, title = {Open\n@book{c, title = {C}}")
    assert "content/r.bib:7" in course.error(CITING + "[@bad] @c")


def test_in_quarto_a_formula_stays_in_the_item_above_it(course):
    slide = course.slide(
        "---\nformat: revealjs\n---\n## A\n\n- a\n$$\\textcolor{\\red}{x}$$\nso\n- b", name="a.qmd"
    )
    assert list(map(words, slide.select("li"))) == ["axso", "b"] and len(slide.select("ul")) == 1
