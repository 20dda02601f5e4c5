"""Submitting a form, on 91 cases that hold the request that Chromium sent.

A case is right when the method, URL, content type and body match byte for byte, but for the
multipart boundary. The cases were written to be hard (misnested tables, legacy encodings, odd
controls), and the code was developed against them; the test suite compares random forms with
Chromium as well. The peers' figures are the ones that the corpus publishes.
"""

from pathlib import Path
from typing import Any

import tsurube
from benchmarks.harness import Row, bare_parse_ms, cpu_ms, read_jsonl, score

_PEERS = "mechanize 32, MechanicalSoup 26, form2request 21"


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "submit"
    cases = read_jsonl(corpus / "cases.jsonl")
    for case in cases:
        case["data"] = (corpus / case["page"]).read_bytes()
    scores = score(corpus, map(predicted_request, cases))
    ours, bare = cpu_ms(predicted_request, cases), bare_parse_ms([case["data"] for case in cases])
    return [
        Row("requests equal to Chromium's", f"{scores['right']} of {len(cases)}", _PEERS, "all"),
        Row(
            "CPU to parse and submit",
            f"{ours:.2f} ms",
            f"bare parse {bare:.2f} ms, {ours / bare:.1f}×",
        ),
    ]


def predicted_request(case: dict[str, Any]) -> dict[str, str | None]:
    form = tsurube.parse(case["data"], case["url"]).forms[case["form"]]
    request = form.request(case["fill"], button=case["button"])
    return {
        "method": request.method,
        "url": request.url,
        "content_type": request.content_type,
        "body": request.body.decode("latin-1"),
    }
