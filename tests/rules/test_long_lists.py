import copy
import pickle
import sys

from tsurube.html import Tree
from tsurube.rules import Field, Rule
from tsurube.rules.records import apply_rule

RULE = Rule("li", fields=(Field("title", "title", selector="b"), Field("pages", selector="i")))


def records(count):
    items = (f"<li><b>Book {n}</b>" + f"<i>{n}</i>" * (n % 2) for n in range(count))
    return apply_rule(Tree(f"<ul>{''.join(items)}</ul>"), RULE).records


def test_a_long_list_has_the_same_records_in_less_memory():
    short, long = records(10), records(1200)
    assert long[:10] == short
    assert (long[-1].fields, long[-1].typed) == (
        {"title": "Book 1199", "pages": "1199"},
        {"pages": 1199},
    )
    assert sys.getsizeof(long[-1].fields) < sys.getsizeof(short[-1].fields)
    assert pickle.loads(pickle.dumps(long)) == copy.deepcopy(long) == long
