"""JSON Schemas of a search's parameters and its answer, made from the site file."""

import re
from collections import Counter
from typing import Any, get_args

from msgspec.structs import replace

from tsurube.errors import Status
from tsurube.forms import Option, Parameter, json_schema
from tsurube.searching.many_sites.shared_feeds import MAX_PAGES
from tsurube.searching.site import SiteFile
from tsurube.serve.ask import MAX_CONDITIONS, MAX_LIMIT, MAX_TEXT
from tsurube.web.address import origin_of

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
MAYBE_TEXT: Schema = {"type": ["string", "null"]}
_COUNT: Schema = {"type": "integer", "minimum": 0}


def closed(properties: Schema, optional: tuple[str, ...] = ()) -> Schema:
    """An object with these properties and no others."""
    return {
        "type": "object",
        "properties": properties,
        "required": [name for name in properties if name not in optional],
        "additionalProperties": False,
    }


def array(items: Schema) -> Schema:
    return {"type": "array", "items": items}


MONEY: Schema = closed(
    {
        "amount": TEXT | {"description": "An exact decimal number"},
        "currency": MAYBE_TEXT | {"description": "An ISO 4217 code"},
        "up_to": TEXT | {"description": "The top of a range, of which `amount` is the bottom"},
    },
    optional=("up_to",),
)
SITE_STATUS = closed(
    {
        "site": TEXT,
        "status": TEXT | {"enum": list(get_args(Status))},
        "count": _COUNT | {"description": "Records read so far, before `where` and `merge`"},
        "complete": {"type": "boolean", "description": "All of its records have been read"},
        "message": TEXT,
        "stopped": {"type": "boolean", "description": "It has more, which were not asked for"},
    },
    optional=("message", "stopped"),
)


def search_fields(file: SiteFile) -> list[Parameter]:
    """What can be asked of these sites beside the query, keyed by the name that they share."""
    shared = {member: field.name for field in file.fields for member in field.members.items()}
    groups: dict[str, list[Parameter]] = {field.name: [] for field in file.fields}
    for site in file.sites:
        if site.form is None:
            continue
        for parameter in site.form.fields:
            name = shared.get((site.name, parameter.key), parameter.label)
            groups.setdefault(name, []).append(parameter)
    return [
        _joined(name, members)
        for name, members in groups.items()
        if not all(member.main for member in members)
    ]


def _joined(name: str, members: list[Parameter]) -> Parameter:
    """One parameter that takes whatever any of the members takes."""
    first = members[0]
    choices = dict.fromkeys(choice for member in members for choice in _choices(member))
    options = tuple(Option(choice, choice) for choice in choices)
    if len(members) == 1:
        return replace(first, key=name, options=options)
    alike = all(member.data_type == first.data_type for member in members)
    return Parameter(
        name,
        first.label if all(member.label == first.label for member in members) else name,
        first.data_type if alike else "string",
        range=any(member.range for member in members),
        multiple=any(member.multiple for member in members),
        options=options,
    )


def _choices(parameter: Parameter) -> list[str]:
    """Labels say more than values, and mean the same at other sites."""
    labels = Counter(option.label for option in parameter.options)
    return [
        option.label if option.label and labels[option.label] == 1 else option.value
        for option in parameter.options
        if option.value
    ]


def field_schemas(file: SiteFile) -> dict[str, Schema]:
    properties = json_schema(search_fields(file))["properties"]
    return {name: _with_enums(schema) for name, schema in properties.items()}


def _with_enums(schema: Schema) -> Schema:
    """Client generators and models know `enum`, but not a `oneOf` of constants."""
    simple = {key: part for key, part in schema.items() if key != "oneOf" and part != []}
    if "oneOf" in schema:
        simple["enum"] = [choice["const"] for choice in schema["oneOf"]]
    if "anyOf" in schema:
        simple["anyOf"] = [_with_enums(part) for part in schema["anyOf"]]
    if "items" in schema:
        simple["items"] = _with_enums(schema["items"])
    return simple


def columns(file: SiteFile) -> dict[str, str | None]:
    """Each column that the sites' records are known to have, and the kind of value in it."""
    kinds: dict[str, str | None] = {}
    rules = [site.rule for site in file.sites if site.rule]
    # One site's "cost" and another's "price" are one column, which answers to its role.
    names = {
        role: {rule.roles.get(role) for rule in rules} - {None} for r in rules for role in r.roles
    }
    for rule in rules:
        for field in rule.fields:
            kind = field.type.kind if field.type and field.type.kind != "text" else None
            is_shared = rule.roles.get(field.role) == field.name and len(names[field.role]) > 1
            name = field.role if is_shared else field.name
            if field.role != "url":
                kinds[name] = kinds.get(name) or kind
    return kinds


def option_schemas(file: SiteFile) -> dict[str, Schema]:
    """The parameters that every search has, beside the query and the fields."""
    text, known = TEXT | {"maxLength": MAX_TEXT}, ", ".join(columns(file)) or "not yet known"
    return {
        "where": array(text)
        | {
            "maxItems": MAX_CONDITIONS,
            "description": "Conditions on the records, such as price<=1000 or title~garden. "
            "The operators: ~ (contains) !~ = != < <= > >=",
        },
        "sort": text | {"description": f"A column; -price descends. The columns: {known}"},
        "merge": {"type": "boolean", "description": "One record for each thing, with its sources"},
        "limit": {
            "type": "integer",
            "minimum": 1,
            "maximum": MAX_LIMIT,
            "description": "The most records in this answer",
        },
        "pages": {
            "type": "integer",
            "minimum": 1,
            "maximum": MAX_PAGES,
            "description": "The most pages to read from each site. Default: one, or as many as "
            "limit, sort or merge need",
        },
        "cursor": TEXT | {"description": "The `next` of an answer, to get more of that search"},
    }


QUERY = TEXT | {"maxLength": MAX_TEXT, "description": "Words for each site's free-text box"}


def record_schema(file: SiteFile, value: Schema) -> Schema:
    """Columns may be missing, and a site may show new ones. `value` is any typed value."""
    kinds = columns(file)
    # A column's kind is that of most of its cells, and a cell is typed as whatever it holds.
    typed = {
        name: value | {"description": f"Usually {'' if kind == 'money' else 'a '}{kind}"}
        for name, kind in kinds.items()
        if kind
    }
    offer = {
        "site": TEXT,
        "url": MAYBE_TEXT,
        "fields": {
            "type": "object",
            "description": "The texts as the site shows them",
            "properties": dict.fromkeys(kinds, TEXT),
            "additionalProperties": TEXT,
        },
        "typed": {
            "type": "object",
            "description": "The fields that are numbers, dates or money",
            "properties": typed,
            "additionalProperties": value,
        },
    }
    texts = {"type": "object", "additionalProperties": TEXT}
    offer |= {
        "links": texts | {"description": "The address of each field that is a link"},
        "roles": texts | {"description": "The names of renamed columns, by what they hold"},
    }
    source = closed(offer | {"sold_out": {"type": "boolean"}}, ("links", "roles", "sold_out"))
    whole = {"title": MAYBE_TEXT, "text": TEXT, **offer, "sources": array(source)}
    return closed(whole, optional=("roles", "sources"))


def answer_schema(record: Schema, status: Schema = SITE_STATUS) -> Schema:
    more = MAYBE_TEXT | {"description": "Pass it as `cursor` for more. Null at the end"}
    return closed({"records": array(record), "sites": array(status), "next": more})


def operations(file: SiteFile) -> dict[str, str | None]:
    """Names fit for a function or a tool, each with the site that it searches, or None for all."""
    sites: dict[str, str | None] = {"search": None}
    for site in file.sites:
        # A name with no Latin letters, such as 県立図書館, gives way to the site's host.
        latin = re.search("[A-Za-z]", site.name)
        words = re.findall("[A-Za-z0-9]+", site.name if latin else origin_of(site.url).name)
        name = stem = f"search_{'_'.join(words).lower()[:40]}"
        number = 1
        while name in sites:
            name = f"{stem}_{(number := number + 1)}"
        sites[name] = site.name
    return sites
