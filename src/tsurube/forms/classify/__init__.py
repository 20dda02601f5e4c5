"""What a form is for, what each of its controls is for, and what must never be submitted."""

from tsurube.forms.classify.decide import Classification, classify, hazard

__all__ = ["Classification", "classify", "hazard"]
