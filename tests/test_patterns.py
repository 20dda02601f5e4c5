import re

import pytest

from tsurube.patterns import pattern


def test_a_pattern_answers_as_a_compiled_one():
    word = pattern(r"[a-z]+", re.IGNORECASE)
    assert word.findall("Kokoro, 1914") == ["Kokoro"]
    assert word.sub("…", "by Soseki") == "… …"
    assert word.match("1914 Kokoro", 5)[0] == "Kokoro"


def test_a_pattern_is_not_compiled_until_it_is_used():
    unclosed = pattern("(")
    with pytest.raises(re.error):
        unclosed.search("")
