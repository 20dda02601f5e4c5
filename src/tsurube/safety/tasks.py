"""What a form's name or address says that it is for, when it is neither a search nor a list."""

from functools import cache

from tsurube.words import Meanings, name_words, written_words


def names_a_task(names: str) -> bool:
    """Whether it logs in, orders or writes, as `/checkout` does. `/orders` only lists."""
    return "task" in _meanings().within(name_words(names))


def names_a_step(names: str) -> bool:
    """Whether it is one of a series of forms, as `/signup/step2` and `/register` may be."""
    words = name_words(names)
    # A register is also something to search.
    is_a_list = any(looking in word for word in words for looking in ("search", "result", "list"))
    return "step" in _meanings().within(words) and not is_a_list


@cache
def _meanings() -> Meanings:
    words = written_words("safety")
    table = {"task": words["task"], "step": words["step"], "none": words["no task"]}
    return Meanings(table, compounds=True)
