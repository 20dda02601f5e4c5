"""Recognise a page that stands in for the one asked for: an error, a challenge, a login."""

from collections.abc import Iterable

from tsurube.errors import BlockedError, ScriptError, SiteError, TooManyError
from tsurube.html import Tree, fold, text
from tsurube.web.news import News
from tsurube.web.response import Response
from tsurube.words import vocabulary

_PASSWORD = "input[type=password i]"
_BOX = "input:is(:not([type]), [type=text i], [type=search i])"
_LOG_IN = "Log in with your browser, and pass its cookies with --cookies cookies.txt."
_NO_CAPTCHAS = "tsurube doesn't solve challenges. If you hold a pass, give it with --cookies."
_SCRIPT = "script:not([type*=json])"
_HOLE = ":is(div, ul, ol, table, tbody, section, main):empty"
_CAPTCHA = (
    "[class*=captcha i], [id*=captcha i], [name*=captcha i], [src*=captcha i], [data-sitekey]"
)


def check_status(response: Response) -> None:
    """Raise unless the status says that this is the page."""
    status, url = response.status, response.url
    if 200 <= status < 300:
        return
    if status == 401:
        raise BlockedError(f"{url} needs a login (HTTP 401). Pass it with --header or --cookies.")
    if status == 429:
        raise BlockedError(f"{url} says that we ask too often (HTTP 429). Raise --delay.")
    if status in (403, 451):
        raise BlockedError(f"{url} refuses this client (HTTP {status}). {_NO_CAPTCHAS}")
    if "html" in response.media_type and (challenge := _challenge(News(response.tree))):
        raise challenge
    advice = "Try again later." if status >= 500 else "Check the address."
    raise SiteError(f"{url} answers HTTP {status}. {advice}")


def obstacle(
    response: Response, *, login: bool = True, before: Tree | None = None, own: Iterable[str] = ()
) -> SiteError | None:
    """What a page is, if it is no answer. Ask only of a page that shows no real records.

    What the page `before` it had too is the site's furniture, and proves nothing. Nor do the
    texts in `own`, such as the query. `login` is False where a password box proves nothing.
    """
    tree, words = response.tree, vocabulary("obstacles")
    if tree.is_json:
        return None
    if not response.is_html and response.media_type != "text/plain":
        return SiteError(f"{tree.url} answers with {response.media_type}, not with an HTML page.")
    news = News(tree, before, own)
    if challenge := _challenge(news):
        return challenge
    at_login = words["login heading"].find(news.headings) and tree.body.select_one(_PASSWORD)
    if (login and (at_login or news.has(_PASSWORD))) or words["login"].find(news.short):
        return BlockedError(f"{tree.url} asks for a login, or yours has expired. {_LOG_IN}")
    if _asks_for_consent(news):
        return BlockedError(
            f"{tree.url} asks you to agree to something that --agree cannot accept. "
            "Agree in your browser, and pass its cookies with --cookies cookies.txt."
        )
    # "If there are too many results, …" is a tip.
    tip = vocabulary("records")["not an answer"]
    stated = " ".join(
        line for line in map(fold, news.lines) if news.is_short and not tip.find(line)
    )
    if words["too many"].find(stated):
        return TooManyError(f"{tree.url} finds too many records to list them. Narrow the query.")
    if said := words["error"].find(f"{news.headings} {news.short}"):
        return SiteError(f'{tree.url} shows an error page ("{said}"). Try again later.')
    return None


def failed_error(response: Response, said: str) -> SiteError:
    """For a reply whose status is that of an answer, and whose body reports an error."""
    return SiteError(f'{response.url} answers with an error: "{said}"')


def needs_scripts(tree: Tree) -> bool:
    """Whether a page says that it needs JavaScript, or is a shell for a script to fill."""
    if not tree.document.select_one(_SCRIPT):
        return False
    words, shown = vocabulary("obstacles"), _shown(tree)
    names = (f"{e.attr('id') or ''} {e.attr('class') or ''}" for e in tree.body.select(_HOLE))
    return bool(
        words["script"].find(shown)
        or not shown
        or any(words["mount point"].find(fold(name).replace("_", " ")) for name in names)
    )


def has_room_for_scripts(tree: Tree) -> bool:
    """Whether a script could fill the page in: a weak sign, for a page that ignored a query."""
    named = f"{_HOLE}:is([id], [class])"
    return bool(tree.document.select_one(_SCRIPT) and tree.body.select_one(named))


def may_hide_a_box(tree: Tree) -> bool:
    """Whether a page with no search form looks as if a script would give it one."""
    if needs_scripts(tree):
        return True
    named = ":is([id*=search i], [class*=search i], [aria-label*=search i])"
    place = tree.body.select_one(f":is({_HOLE}, button){named}")
    return bool(place and tree.document.select_one(_SCRIPT))


def perhaps_scripted(error: SiteError, tree: Tree) -> SiteError:
    """An error about a page, marked as one that a browser might avoid if the page has scripts."""
    error.scripts_may_help = tree.document.select_one(_SCRIPT) is not None
    return error


def script_error(url: str, what: str) -> ScriptError:
    return ScriptError(f"{url} needs JavaScript to show its {what}. Pass --browser.")


def _challenge(news: News) -> BlockedError | None:
    said = vocabulary("obstacles")["challenge"].find(f"{news.headings} {news.short}")
    if said or (news.is_short and news.has(f":is({_CAPTCHA}):not(script)")):
        return BlockedError(f"{news.tree.url} shows a challenge for robots. {_NO_CAPTCHAS}")
    return None


def _asks_for_consent(news: News) -> bool:
    agree = vocabulary("obstacles")["agree"]
    places = "button, label, input[type=submit i], input[type=button i]"
    if news.is_short:
        places += ", a[href], h1, h2"

    def asks(tree: Tree) -> set[str]:
        labels = (fold(text(e) or e.attr("value") or "") for e in tree.body.select(places))
        return {label for label in labels if agree.find(label)}

    if news.before:
        return bool(asks(news.tree) - asks(news.before))
    # A notice beside a working page is not a gate.
    return not news.tree.body.select_one(_BOX) and bool(asks(news.tree))


def _shown(tree: Tree) -> str:
    return fold(text(tree.body))
