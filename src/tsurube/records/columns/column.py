"""A column: a field in the making, with the values that it gives in the sample."""

from functools import cached_property

from tsurube.records.columns.template import Place
from tsurube.rules.kinds import kind_of_column
from tsurube.rules.parts import Part, values_of
from tsurube.rules.rule import Field, Kind

# The parts of one source, by the number of their record.
Rows = dict[int, list[Part]]


class Column:
    """A field in the making, with its value in each record of the sample that has one."""

    def __init__(self, place: Place, field: Field, rows: Rows, label: str = "") -> None:
        self.place, self.field, self.rows = place, field, rows
        self.label = label
        """The label that its values follow, even if the field finds them without it."""
        self.header = ""
        """The heading over its cell."""
        self.cell: Place | None = None
        """That cell, if the column is only a part of it."""
        self.undecorated: Column | None = None
        """For a whole cell: the same without the tags and page links that some rows add to it."""
        self.looks = place
        """The place whose markup says what the values are."""
        self.name = self.role = ""
        self.meaning = ""
        """What it holds, where the way in which it was cut out shows that."""
        self.values = values_of(rows.items(), field)
        self.texts = [part.text for part in self.values.values()]

    @property
    def first(self) -> Part:
        return next(iter(self.values.values()))

    @property
    def is_usual(self) -> bool:
        """Whether most records have it."""
        usual = self.place.template.usual
        return 2 * len(usual & self.values.keys()) > len(usual)

    @property
    def is_a_cell(self) -> bool:
        """Whether it is all the text that a table's cell has, which its author meant as a value."""
        if not self.field.column or self.field.position:
            return False
        place = self.place
        while place.parent and len(place.parent.children) == 1 and not place.parent.own_texts:
            place = place.parent
        return place.parent is None

    @property
    def is_a_whole_cell(self) -> bool:
        """Whether it is read from such a cell itself, and not from an element in it."""
        return self.is_a_cell and self.place.parent is None and self.field.take == "text"

    @cached_property
    def kind(self) -> Kind:
        return kind_of_column(self.texts)
