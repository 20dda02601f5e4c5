import asyncio
import json
import subprocess
import sys
from importlib import import_module

import httpx
import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator
from starlette.applications import Starlette
from starlette.routing import Mount

from tsurube.client import add
from tsurube.serve.app import create_app

RICH_FORM = """<form action="/search" role="search"><label>Keyword <input name="q"></label>
<label>Rooms <input name="r" type="number" min="1" max="9"></label>
<label>Price from <input name="price_min"></label> <label>to <input name="price_max"></label>
<label>Arrival <input name="d" type="date"></label>
<label><input name="p" type="checkbox"> Pets allowed</label>
<label>地域 <select name="a" multiple><option value="1">東京<option value="2">大阪</select></label>
<button>Search</button></form>"""


@pytest.fixture
def rich_api(shelf, serve, api, site_file, database):
    """Two sites with every type of field between them, and a database."""
    results = shelf()
    add(site_file, serve({"/": RICH_FORM, "/search": results}), name="宿 1", probe="moss", delay=0)
    return api(db=database)


def test_the_document_is_valid_with_sites_and_without(rich_api, api, site_file):
    OpenAPIV31SpecValidator(rich_api.get("/openapi.json").json()).validate()
    site_file.unlink()
    token = "0123456789abcdef"
    bare = (
        api(token=token).get("/openapi.json", headers={"Authorization": f"Bearer {token}"}).json()
    )
    OpenAPIV31SpecValidator(bare).validate()
    assert bare["security"] == [{"token": []}]


def test_parameters_and_records_have_the_sites_names_and_types(rich_api):
    document = rich_api.get("/openapi.json").json()
    listed = document["paths"]["/api/search"]["get"]["parameters"]
    schemas = {parameter["name"].lower(): parameter["schema"] for parameter in listed}
    assert schemas["field.format"] == {"type": "string", "enum": ["Paperback", "Hardcover"]}
    assert {"type": "integer", "minimum": 1, "maximum": 9} in schemas.values()
    assert {"type": "string", "format": "date"} in schemas.values()
    assert {
        "type": "array",
        "items": {"type": "string", "enum": ["東京", "大阪"]},
    } in schemas.values()
    record = document["components"]["schemas"]["SearchShelfRecord"]["properties"]
    assert list(record["fields"]["properties"]) == ["title", "author", "price"]


def test_a_mounted_application_says_where_it_is(site_file):
    async def document():
        app = Starlette(routes=[Mount("/shops", create_app(site_file))])
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return (await client.get("http://localhost/shops/openapi.json")).json()

    assert asyncio.run(document())["servers"] == [{"url": "/shops"}]


def test_a_generated_client_runs_a_search(shop_api, tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text(json.dumps({"post_hooks": []}))
    options = f"--url {shop_api.url}/openapi.json --meta none --output-path shop_client"
    command = f"-m openapi_python_client generate {options} --config config.json --fail-on-warning"
    subprocess.run([sys.executable, *command.split()], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    with import_module("shop_client").Client(shop_api.url) as client:
        search = import_module("shop_client.api.search.search")
        answer = search.sync(client=client, field_author="Soseki", merge=True, sort="price")
    first = answer.records[0]
    assert (first.fields.title, first.typed.price.currency) == ("I Am a Cat", "JPY")


@pytest.mark.parametrize("server", ["shop_api", "rich_api"])
def test_schemathesis_finds_no_server_error_and_no_mismatch(request, server, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance"
    )
    # Only GET: adding a site would send requests to whatever address was made up.
    options = f"--include-method GET --checks {checks} --seed 1 --max-examples 25"
    url = f"{request.getfixturevalue(server).url}/openapi.json"
    command = f"-m schemathesis.cli run {url} {options} --phases fuzzing --generation-database none"
    run = subprocess.run(
        [sys.executable, *command.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert " passed" in run.stdout
