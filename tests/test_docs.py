"""The docs' examples run, and their links and their reference are true."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from pages import page

from tsurube.cli.group import commands
from tsurube.demo.recipes import write_sample

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(doc, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", doc.read_text())


def having(language):
    docs = [doc for doc in PAGES if blocks(doc, language)]
    return pytest.mark.parametrize("doc", docs, ids=[doc.name for doc in docs])


def table_site(label, header, rows):
    form = f'<form action="/find">{label} <input name="q"><button>Search</button></form>'

    def find(call):
        found = [row for row in rows if call.form()["q"].lower() in " ".join(row).lower()]
        body = "".join(
            f'<tr><td><a href="/{rows.index(row)}">{row[0]}</a><td>{"<td>".join(row[1:])}'
            for row in found
        )
        return page(f"<table><tr><th>{header}{body}</table>" if found else "No results.", form)

    return {"/": page(form=form), "/find": find}


HOTELS = [
    ("Hinoki Onsen Inn", "Oita", "12,000 yen"),
    ("Grand Onsen Hotel", "Naha", "31,000 yen"),
    ("Snow Onsen Lodge", "Sapporo", "9,800 yen"),
]
FLIGHTS = [
    ("Morning flight 101", "Oita", "21,000 yen"),
    ("Evening flight 109", "Oita", "14,000 yen"),
    ("Morning flight 201", "Sapporo", "11,000 yen"),
    ("Evening flight 209", "Sapporo", "19,000 yen"),
    ("Morning flight 301", "Naha", "8,000 yen"),
]


@pytest.fixture
def shell(shops, serve, tmp_path):
    env = os.environ | dict(zip(("TSUBAME", "HARBOUR", "LANTERN"), shops, strict=True))
    env["HOTELS"] = serve(table_site("Keyword", "Name<th>City<th>Price", HOTELS))
    env["FLIGHTS"] = serve(table_site("To", "Flight<th>To<th>Price", FLIGHTS))
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"

    def run(script):
        command = ["bash", "-euo", "pipefail", "-c", script]
        ran = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    return run


@having("sh")
def test_shell_examples_run(doc, shell):
    assert all(shell(block) for block in blocks(doc, "sh"))


def test_hotel_with_flight_example_gives_the_cheapest_flights(shell):
    (example,) = [block for block in blocks(ROOT / "docs/sites.md", "sh") if "$HOTELS" in block]
    lines = shell(example).splitlines()
    assert len(lines) == 2
    assert all(part in lines[0] for part in ("Evening flight 109", "Hinoki Onsen Inn"))
    assert all(part in lines[1] for part in ("Morning flight 201", "Snow Onsen Lodge"))


@having("python")
def test_python_examples_run(doc, shops, tmp_path, monkeypatch):
    write_sample(tmp_path)
    monkeypatch.chdir(tmp_path)
    code = "\n".join(blocks(doc, "python"))
    code = code.replace("https://library.example/", shops[2]).replace(
        "https://shop.example/", shops[0]
    )
    exec(compile(code, doc.name, "exec"), {"__name__": "example"})


def test_python_examples_pass_mypy(tmp_path):
    for doc in PAGES:
        (tmp_path / f"{doc.stem.lower()}_page.py").write_text("\n".join(blocks(doc, "python")))
    command = [sys.executable, "-m", "mypy", *tmp_path.glob("*.py")]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


@having("console")
def test_commands_shown_have_real_options(doc):
    root = click.Context(commands, **commands.context_settings)
    for line in re.findall(r"(?m)^\$ tsurube (.*)", "".join(blocks(doc, "console"))):
        name, *arguments = shlex.split(re.split(" (?:&&|>|#) ", line)[0])
        with commands.get_command(root, name).make_context(name, arguments, root) as context:
            assert not context.args


@pytest.mark.parametrize("doc", PAGES, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", doc.read_text()):
        target = doc.parent / path if path else doc
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_command_reference_is_current():
    reference = runpy.run_path(str(ROOT / "docs/reference.py"))["reference"]()
    assert (ROOT / "docs/commands.md").read_text() == reference + "\n", "Run `make docs`."
