"""Four small Japanese recipe sites and ten words, on which to try learn, extract and find."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from tsurube.errors import InputError
from tsurube.files import StrPath, write_bytes

WORDS = ("卵", "砂糖", "バター", "ネギ", "玉ねぎ", "トマト", "レモン", "肉", "小麦粉", "にんにく")

# A dish, its ingredients with their amounts, and its steps.
_RECIPES = """
麻婆ナス|ナス 3本,ひき肉 150g,ネギ 1/2本,にんにく 1片,豆板醤 小さじ1,ごま油 大さじ2|ナスを縦に切り、油で焼きます。ひき肉を炒めてから、全部を合わせて煮ます。
親子丼|鶏もも肉 200g,卵 3個,玉ねぎ 1/2個,しょうゆ 大さじ2,みりん 大さじ2,ご飯 2杯|玉ねぎと鶏肉を甘辛く煮ます。卵を回し入れ、半熟で火を止めます。
レモンケーキ|小麦粉 100g,バター 80g,砂糖 70g,卵 2個,レモン 1個|柔らかくしたバターをよく練ります。残りを混ぜて、型に入れて焼きます。
夏野菜の煮込み|ナス 2本,トマト 3個,玉ねぎ 1個,ズッキーニ 1本,にんにく 1片,塩 少々|野菜を同じ大きさに切ります。トマトの水分だけで、弱火でゆっくり煮ます。
肉じゃが|牛肉 150g,じゃがいも 3個,玉ねぎ 1個,にんじん 1本,砂糖 大さじ1,しょうゆ 大さじ3|肉の色が変わるまで炒めます。野菜と水を加え、落とし蓋をして煮ます。
だし巻き卵|卵 4個,だし 80ml,砂糖 小さじ1,薄口しょうゆ 小さじ1,大根 5cm|卵を溶いて、だしを混ぜます。少しずつ流し入れ、手前に巻いていきます。
焼きナス|ナス 4本,しょうが 1片,ネギ 5cm,かつお節 1袋,しょうゆ 適量|皮が焦げるまで強火で焼きます。熱いうちに皮をむき、ネギをのせます。
鮭のムニエル|生鮭 2切れ,小麦粉 大さじ1,バター 20g,レモン 1/4個,こしょう 少々|水気をふいて、小麦粉を薄くまぶします。両面をこんがりと焼きます。
豚汁|豚バラ肉 120g,大根 1/4本,ごぼう 1/2本,ネギ 1本,味噌 大さじ3,こんにゃく 1/2枚|具を炒めてから、水を加えて煮ます。火を止めて味噌を溶きます。
トマトと卵の炒め物|トマト 2個,卵 3個,ネギ 10cm,ごま油 大さじ1,塩 少々|先に卵をふんわり炒めて取り出します。トマトを温め、卵を戻します。
ナスの味噌炒め|ナス 3本,ピーマン 2個,豚こま肉 100g,味噌 大さじ2,砂糖 大さじ1|乱切りにした野菜を多めの油で炒めます。砂糖を混ぜた味噌をからめます。
ホットケーキ|小麦粉 150g,卵 1個,牛乳 120ml,砂糖 30g,バター 10g,はちみつ 適量|粉っぽさがなくなるまで混ぜます。泡が出たら裏返し、バターをのせます。
鶏の唐揚げ|鶏もも肉 300g,にんにく 1片,しょうが 1片,片栗粉 大さじ4,レモン 1/4個|下味をつけて、しばらく置きます。衣をつけ、二度に分けて揚げます。
オニオンスープ|玉ねぎ 2個,バター 15g,コンソメ 1個,チーズ 30g,パセリ 少々|薄切りの玉ねぎを飴色になるまで炒めます。水を加えて、静かに煮ます。
お好み焼き|キャベツ 1/4個,小麦粉 100g,卵 2個,豚バラ肉 80g,ソース 適量,青のり 少々|刻んだキャベツを生地に混ぜます。肉をのせて、押さえずに焼きます。
ナスのトマトパスタ|スパゲッティ 160g,ナス 2本,トマト 2個,にんにく 1片,ベーコン 2枚|にんにくの香りが立ったら具を炒めます。ゆでた麺を加えてあえます。
"""  # noqa: E501


class Recipe(NamedTuple):
    name: str
    ingredients: list[tuple[str, ...]]
    steps: list[str]


def recipes() -> list[Recipe]:
    rows = (line.split("|") for line in _RECIPES.strip().splitlines())
    return [
        Recipe(name, [tuple(item.split()) for item in items.split(",")], steps.split("。")[:-1])
        for name, items, steps in rows
    ]


def write_sample(folder: StrPath) -> None:
    """Write `pages/` and `words.txt`. A file that is there already and differs is not replaced."""
    files = {Path(folder, "words.txt"): "".join(f"{word}\n" for word in WORDS).encode()}
    # The names say nothing of the site: learning has to sort the pages by itself.
    shuffled = sorted(zip(recipes(), count()), key=lambda pair: crc32(pair[0].name.encode()))
    for number, (recipe, at) in enumerate(shuffled, 1):
        files[Path(folder, "pages", f"{number:02}.html")] = _SITES[at % len(_SITES)](recipe)
    for path, data in files.items():
        if path.exists() and (path.is_dir() or path.read_bytes() != data):
            raise InputError(f"{path} is there already. Write the sample in a new folder.")
    Path(folder, "pages").mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        write_bytes(path, data)


def _page(site: str, recipe: Recipe, body: str, encoding: str = "utf-8") -> bytes:
    head = f'<meta charset="{encoding}"><title>{recipe.name} | {site}</title>'
    return f'<html lang="ja"><head>{head}</head>\n<body>{body}</body></html>\n'.encode(encoding)


def _tables(recipe: Recipe) -> bytes:
    """Shift_JIS, with a table in a table and no classes."""
    rows = "".join(
        f"<tr><td>{a}</td><td align=right>{b}</td></tr>\n" for a, b in recipe.ingredients
    )
    body = f"""<center><table width=640><tr><td width=120 valign=top>
<a href="index.htm">表紙</a><br><a href="mokuji.htm">目次</a><br><a href="bbs.htm">掲示板</a></td>
<td><font size=5>{recipe.name}</font><hr><b>材料</b><table border=1>\n{rows}</table>
<b>作り方</b><p>{"。<br>".join(recipe.steps)}。</p></td></tr></table></center>"""
    return _page("井戸端の台所", recipe, body, "shift_jis")


def _lists(recipe: Recipe) -> bytes:
    items = "".join(
        f'<li><span class="name">{a}</span> <span class="amount">{b}</span></li>\n'
        for a, b in recipe.ingredients
    )
    steps = "".join(f"<li>{step}。</li>" for step in recipe.steps)
    body = f"""<header class="top"><nav><a href="/">ホーム</a> <a href="/ranking">人気順</a>
<a href="/tags/egg">卵料理</a></nav></header><main class="recipe"><h1>{recipe.name}</h1>
<h2>材料</h2><ul class="items">\n{items}</ul><h2>作り方</h2><ol class="steps">{steps}</ol></main>
<footer class="bottom"><a href="/about">このサイトについて</a></footer>"""
    return _page("まいにちの皿", recipe, body)


def _blog(recipe: Recipe) -> bytes:
    """EUC-JP, with the ingredients as lines of a diary entry."""
    lines = "<br>\n".join(f"{name}　{amount}" for name, amount in recipe.ingredients)
    body = f"""<div id="banner"><a href="/diary/">縁側ごはん日記</a></div>
<div id="entry"><h3>{recipe.name}</h3><p>今日は{recipe.name}を作りました。</p>
<h4>材料</h4><p>{lines}</p><h4>手順</h4><p>{"。".join(recipe.steps)}。</p></div>
<div id="side"><a href="/diary/old">過去の記事</a> <a href="/diary/me">自己紹介</a></div>"""
    return _page("縁側ごはん日記", recipe, body, "euc-jp")


def _definitions(recipe: Recipe) -> bytes:
    pairs = "".join(f"<dt>{name}</dt><dd>{amount}</dd>\n" for name, amount in recipe.ingredients)
    steps = "".join(f"<dt>その{n}</dt><dd>{step}。</dd>" for n, step in enumerate(recipe.steps, 1))
    body = f"""<div class="menu"><a href="/school/">教室案内</a> <a href="/school/map">地図</a>
<a href="/school/recipes">献立集</a></div><article class="lesson"><h2>{recipe.name}</h2>
<section class="zairyo"><h3>用意するもの</h3><dl>\n{pairs}</dl></section>
<section class="tejun"><h3>作り方</h3><dl>{steps}</dl></section></article>"""
    return _page("つるべ料理教室", recipe, body)


_SITES: tuple[Callable[[Recipe], bytes], ...] = (_tables, _lists, _blog, _definitions)
