from helpers import words


def clicks(slide):
    """The click at which each bold word appears."""
    steps = {
        word.text: word.find_parent(attrs={"data-fragment-index": True}) for word in slide.find_all("strong")
    }
    steps |= {word.text: word for word in slide.select("strong[data-fragment-index]")}
    return {word: int(step["data-fragment-index"]) + 1 if step else 0 for word, step in steps.items()}


def test_a_step_goes_to_the_slot_before_it(course):
    slide = course.slide(
        ".pull-left[**a** {{content}}]\n.pull-right[**b**]\n--\n**c**\n{{content}}\n--\n**d**\n--\n**e**"
    )
    assert [word.text for word in slide.select(".pull-left strong")] == ["a", "c", "d"]
    assert clicks(slide) == {"a": 0, "b": 0, "c": 1, "d": 2, "e": 3}


def test_an_answer_in_a_slot_stays_private(course):
    assert words(course.slide(".pull-left[a {{content}}]\n--\nclass: solution\nsecret")) == "a"
