"""The one guard: may this link be fetched, or this button pressed?

A link is fetched because it shows a sign of being a read, and not merely because no known bad word
is in it. So a word that we don't know, or an icon alone, is refused.

    labels      what the words on a link or button tell it to do
    addresses   what an address tells the server to do
    tasks       whether a form is named for logging in, ordering or writing
    markup      method hints, confirmations, classes and icons
    links       the verdict on one element, from all three
    page        the links of a whole page, where each link's neighbours are evidence too

A form is more than its button, so `forms.hazard` weighs its fields, and asks here about its
buttons and its address.
"""

from tsurube.safety.addresses import address_changes, address_may_change
from tsurube.safety.labels import (
    are_names,
    button_changes,
    button_reads,
    is_command,
    is_perhaps_command,
)
from tsurube.safety.links import danger, passing_names, refusal
from tsurube.safety.markup import shows_a_change, warning
from tsurube.safety.page import readable_links
from tsurube.safety.tasks import names_a_step, names_a_task

__all__ = [
    "address_changes",
    "address_may_change",
    "are_names",
    "button_changes",
    "button_reads",
    "danger",
    "is_command",
    "is_perhaps_command",
    "names_a_step",
    "names_a_task",
    "passing_names",
    "readable_links",
    "refusal",
    "shows_a_change",
    "warning",
]
