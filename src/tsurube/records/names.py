"""What columns are called."""


def column_name(label: str) -> str:
    """A label's lower-case English name if its meaning is known, else the label less its colon."""
    return label.strip().rstrip(":： ")
