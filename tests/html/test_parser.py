import ast
import subprocess
import sys
from pathlib import Path

import pytest
import turbohtml.detect

import tsurube
from tsurube.html import parser

_ALONE = """
import sys
from tsurube.html import parser
page = parser.parse('<script type="application/ld+json">{"a": 1}</script><p>x')
try:
    page.select("[[")
except ValueError:
    print("refused")
print(b"\\x87\\x40".decode("whatwg-shift_jis") == "\\u2460", "turbohtml" in sys.modules)
print(parser.json_ld(page), sys.modules["turbohtml"].Element is parser.Element)
"""


def test_the_core_works_alone_and_is_shared_with_the_package_later():
    printed = subprocess.check_output([sys.executable, "-c", _ALONE], text=True)
    assert printed.splitlines() == ["refused", "True False", "[{'a': 1}] True"]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "euc-jp", "iso2022_jp"])
@pytest.mark.parametrize("text", ["", "plain", "吾輩は猫である。名前はまだ無い。"])
def test_detection_is_that_of_the_package(text, codec):
    theirs = turbohtml.detect.detect(text.encode(codec))
    assert parser.detect(text.encode(codec)) == (theirs.encoding, theirs.codec)


def test_no_other_module_calls_a_method_that_needs_the_package():
    calls = [
        f"{path.name}: {ast.unparse(node)}"
        for path in Path(tsurube.__file__).parent.rglob("*.py")
        if any(f".{name}(" in path.read_text("utf-8") for name in parser.NEED_THE_PACKAGE)
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in parser.NEED_THE_PACKAGE
        if not node.args
    ]
    assert calls == ["parser.py: document.json_ld()"]
