"""What a client has learned of the sites that it has searched, so that it infers each thing once.

Results are never kept. What is kept is checked against each new page, and is learned again if that
page leaves a doubt, or after a few minutes in any case.

- `known_forms`: a page's search forms, and whether that page need be fetched at all.
- `known_layouts`: the rule for a form's results.
- `recent`: the store under these, which forgets by age and by size.
"""

from tsurube.searching.memory.known_forms import KnownForms
from tsurube.searching.memory.known_layouts import KnownLayouts
from tsurube.searching.memory.recent import Recent

_MAX_SITES = 1024


class Memory:
    """A client's. Searches in any thread may share it."""

    def __init__(self) -> None:
        self.forms, self.layouts = KnownForms(), KnownLayouts()
        self.scripted = Recent[bool](_MAX_SITES)
        """The addresses at which plain requests failed and a browser did not."""
