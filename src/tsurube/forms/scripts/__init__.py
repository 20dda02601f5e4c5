"""The one reader of small scripts: what would this handler send? Nothing is run.

It understands a handler that sets fields and submits a form, one that assigns to `location`, and
calls into the frameworks that it is given. Any other script is the browser's job.

    syntax      parsing, and finding a function or a call in a page's scripts
    values      what expressions come to: strings, numbers, and things that we cannot know
    document    the little of the DOM and of jQuery that such scripts use
    reader      the walk through a script's statements
    questions   what the rest of tsurube asks: a handler's request, a redirect, an alert
"""

from tsurube.forms.scripts.questions import (
    alerts,
    arguments_of,
    handler_request,
    literal,
    loading_request,
    opened_address,
    run_form_handlers,
)
from tsurube.forms.scripts.reader import Library
from tsurube.forms.scripts.values import Function, Value, as_text

__all__ = [
    "Function",
    "Library",
    "Value",
    "alerts",
    "arguments_of",
    "as_text",
    "handler_request",
    "literal",
    "loading_request",
    "opened_address",
    "run_form_handlers",
]
