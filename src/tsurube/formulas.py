"""Text that a spreadsheet would run."""

FORMULA = r"^(?![-+]?[0-9.,]+$)\s*[=+\-@＝＋－＠]"
"""A cell that needs a leading apostrophe to stay text. JavaScript reads this pattern too."""
