from xml.etree import ElementTree

ATOM = {"": "http://www.w3.org/2005/Atom"}
TOKEN = "a-token-of-some-length"


def entries(response):
    assert response.headers["content-type"].startswith("application/atom+xml")
    return ElementTree.fromstring(response.content).findall("entry", ATOM)


def test_a_search_is_a_feed_whose_text_stays_text(shelf, api):
    site = shelf()
    site.suffix = " <b>&\x0e"
    first, *others = entries(api().get("/api/search?q=moss&format=atom"))
    assert first.findtext("title", namespaces=ATOM) == "moss volume 1 <b>&"
    assert first.find("link", ATOM).get("href") == f"{site.url}/book/1"
    assert len({entry.findtext("id", namespaces=ATOM) for entry in (first, *others)}) == 3


def test_an_entry_keeps_its_id_when_its_price_changes(shelf, api):
    shelf()
    client = api()
    one, other = (
        entries(client.get(f"/api/search?q=moss&field.Format={cover}&format=atom"))[0]
        for cover in ("Paperback", "Hardcover")
    )
    assert one.findtext("content", namespaces=ATOM) != other.findtext("content", namespaces=ATOM)
    assert one.findtext("id", namespaces=ATOM) == other.findtext("id", namespaces=ATOM)


def test_a_feed_reader_gives_the_token_as_a_password(shelf, api):
    shelf()
    client, path = api(token=TOKEN), "/api/search?q=moss&format=atom"
    assert len(entries(client.get(path, auth=("reader", TOKEN)))) == 3
    assert client.get(path, auth=("reader", "wrong")).status_code == 401
