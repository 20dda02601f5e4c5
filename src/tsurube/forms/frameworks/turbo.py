"""Turbo (Hotwire). A link or form in a frame replaces that frame; a stream lists its own changes.

Outside frames and streams, Turbo sends what a browser would, so there is nothing to do.
"""

from msgspec.structs import replace

from tsurube.forms.gestures import uses_turbo
from tsurube.forms.state import PageState
from tsurube.html import Element
from tsurube.html.editing import MAX_CHANGES, Draft, by_id, fragment, path_to, select_or_none
from tsurube.request import Request

_ACCEPT = "text/vnd.turbo-stream.html, text/html, application/xhtml+xml"
_SWAPS = {
    "append": "beforeend",
    "prepend": "afterbegin",
    "replace": "outerHTML",
    "update": "innerHTML",
    "remove": "delete",
    "before": "beforebegin",
    "after": "afterend",
}


def as_turbo_sends(state: PageState, request: Request, *senders: Element) -> Request:
    """A link's or a form's request, with what Turbo adds. A button comes before its form."""
    document = state.tree.document
    switch = senders[0].closest("[data-turbo]")
    if not uses_turbo(state.tree, senders[-1]) or (switch and switch.attr("data-turbo") == "false"):
        return request
    headers, update = {}, state.update()
    if request.method == "POST" or any(e.attr("data-turbo-stream") is not None for e in senders):
        headers["Accept"] = _ACCEPT
    if frame := _frame(state, senders):
        headers["Turbo-Frame"] = frame.attr("id") or ""
        moves = any(e.attr("data-turbo-action") for e in (*senders, frame))
        update = replace(update, target=path_to(frame), select="turbo-frame", moves=moves)
    token = document.select_one("meta[name=csrf-token][content]")
    if request.method == "POST" and token:
        headers["X-CSRF-Token"] = token.attr("content") or ""
    sendable = tuple(h for h in headers.items() if h[1].isascii() and h[1].isprintable())
    return replace(request, headers=sendable, update=update) if headers else request


def frame_request(state: PageState) -> Request | None:
    """What a frame with a `src` loads."""
    url = state.tree.link(state.element.attr("src"))
    if not url:
        return None
    request = as_turbo_sends(state, Request("GET", url), state.element)
    # A frame at the end of a list brings more of the list, which belongs beside the rest.
    return replace(request, update=request.update and replace(request.update, swap="outerHTML"))


def _frame(state: PageState, senders: tuple[Element, ...]) -> Element | None:
    if senders[0].tag == "turbo-frame":
        return senders[0]
    around = senders[-1].closest("turbo-frame[id]")
    stated = [sender.attr("data-turbo-frame") for sender in senders]
    name = next(filter(None, [*stated, around.attr("target") if around else None]), "_self")
    named = around if name == "_self" else by_id(state.tree.document, name)
    return named if named and named.tag == "turbo-frame" else None


def swap_frame(draft: Draft, frame: Element, swap: str, reply: str) -> bool:
    """Give a frame what the reply's frame of that id holds. False if the reply has none."""
    answer = by_id(fragment(reply), frame.attr("id") or "")
    if answer is None:
        return False
    streams = answer.select("turbo-stream")
    for stream in streams:
        stream.extract()
    frame.attrs.pop("src", None)
    draft.put(frame, swap, answer.inner_html)
    apply_streams(draft, "".join(stream.html for stream in streams))
    return True


def is_stream(reply: str) -> bool:
    return reply.lstrip().startswith("<turbo-stream")


def apply_streams(draft: Draft, reply: str) -> None:
    for stream in fragment(reply).select("turbo-stream")[:MAX_CHANGES]:
        template = stream.select_one("template")
        targets = select_or_none(draft.document, stream.attr("targets") or "")
        if named := by_id(draft.document, stream.attr("target") or ""):
            targets.append(named)
        for target in targets:
            swap = _SWAPS.get(stream.attr("action") or "", "")
            draft.put(target, swap, template.inner_html if template else "")
