import pytest

from tsurube.unify import OptionRow, match_option


@pytest.mark.parametrize(
    ("wanted", "labels", "found"),
    [
        ("ｄｖｄ", "CD|DVD", "DVD"),
        ("hard-cover", "Paperbacks (3)|Hardcovers (12)", "Hardcovers (12)"),
        ("English", "日本語|英語", "英語"),
        ("Taschenbuch", "Hardback|Paperback", "Paperback"),
        ("すべて", "All formats|DVD", "All formats"),
        ("March", "2月|3月", "3月"),
        ("2", "1 adult|2 adults", "2 adults"),
        ("2", "01|02", "02"),
        ("New", "New York|Boston", None),
        ("any", "All Saints|Oasis", None),
        ("C", "C++|C#", None),
        ("2", "1|2 or more", None),
        ("10", "Under 10|Over 10", None),
        ("Buch", "Book|Books", None),
        ("1", "Poetry|History", None),
        ("", "Poetry", None),
    ],
)
def test_an_option_by_another_name(wanted, labels, found):
    options = [OptionRow(str(at), label) for at, label in enumerate(labels.split("|"))]
    option = match_option(wanted, options)
    assert (option and option.label) == found


def test_an_option_by_its_value():
    assert match_option("NRT", [OptionRow("nrt", "Tokyo Narita")]).label == "Tokyo Narita"
