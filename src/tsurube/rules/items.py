"""Apply a rule to the items of a JSON list. Each field's `json` template is all that is read."""

from collections.abc import Sequence
from typing import Any

from tsurube.html import Tree
from tsurube.payloads.templates import HOLE, rendered, value_of
from tsurube.rules.records import Reading, Record, typed
from tsurube.rules.rule import IMAGE, TITLE, URL, Rule
from tsurube.safety import address_changes
from tsurube.words import squeeze


def read_items(
    items: Sequence[Any], rule: Rule, page: Tree, text: str = "", query: str = ""
) -> tuple[Reading, list[Any]]:
    """The records, and the item of each. Links resolve against `page`.

    `text` is the template of a record's whole text, which is otherwise its fields in a row.
    """
    made = [(_record(with_query(item, query), rule, page, text), item) for item in items]
    # An item with none of the rule's values is of another kind, such as an advert or a divider.
    kept = [(r, item) for r, item in made if r.fields or r.url]
    reading = typed(Reading([record for record, _ in kept], [], rule), page, None)
    for field in rule.fields:
        alone = HOLE.fullmatch(field.json)
        if alone and field.type and field.type.kind == "number":
            for record, item in kept:  # A number is kept as it is, however it would be written.
                if type(number := value_of(alone[1], item)) in (int, float):
                    record.typed[field.name] = number
    return reading, [item for _, item in kept]


def with_query(item: Any, query: str) -> Any:
    """A page may put the query in each link, so a template can have it as `{{$query}}`."""
    return item | {"$query": query} if query and isinstance(item, dict) else item


def _record(item: Any, rule: Rule, page: Tree, text: str) -> Record:
    fields, links, url = {}, {}, None
    for field in rule.fields:
        value = squeeze(rendered(field.json, item) or "") if field.json else ""
        if field.role == URL:
            url = url or _link(value, page)
        elif value and (field.role == IMAGE or field.attribute in ("href", "src")):
            fields[field.name] = page.link(value) or value
        elif value:
            fields[field.name] = value
            if field.json_link and (link := _link(rendered(field.json_link, item), page)):
                links[field.name] = link
    roles = rule.roles
    title = roles.get(TITLE, "")
    shown = (value for name, value in fields.items() if name != roles.get(IMAGE))
    whole = squeeze(rendered(text, item) or "") or " ".join(shown)
    renamed = {role: name for role, name in roles.items() if role not in (name, URL)}
    return Record(
        fields.get(title), url or links.get(title), whole, fields, {}, links, roles=renamed
    )


def _link(href: str | None, page: Tree) -> str | None:
    url = page.link(href) if href else None
    return None if address_changes(url) else url
