"""A form that has been reached, and the way to it."""

from collections.abc import Hashable

import msgspec
from msgspec.structs import replace

from tsurube.forms import Form, Parameter
from tsurube.searching.query import Step
from tsurube.web.response import Response


class Opened(msgspec.Struct, frozen=True):
    """A form and its page. From `address`, the `steps` lead there on another day.

    `spent` names the conditions that those steps took. `others` are the fields of their pages, and
    of any tabs that were surveyed.
    """

    address: str
    page: Response
    form: Form
    steps: tuple[Step, ...] = ()
    spent: frozenset[str] = frozenset()
    others: tuple[Parameter, ...] = ()
    agreed: bool = False

    @property
    def key(self) -> Hashable:
        """What tells this form from the site's others, and from those of other sites."""
        return self.address, self.steps, self.form.index

    @property
    def parameters(self) -> list[Parameter]:
        """All that can be asked for, the form's own fields first."""
        found = {parameter.key: parameter for parameter in self.form.parameters}
        for other in self.others:
            found.setdefault(other.key, replace(other, main=False, required=False))
        return list(found.values())
