import pytest

from tsurube.forms.controls import read_forms
from tsurube.forms.cues import read_cues
from tsurube.forms.kinds import classify
from tsurube.html import Tree

QUERY, REFINE = "search query", "search category / refinement"
CONTROLS = {
    "select": "<select name=x{}><option>…<option>…</select>",
    "textarea": "<textarea name=x{}></textarea>",
}


def understand(fields, caption, method="post"):
    """Classify a form whose names say nothing. A field is "label" or "label:type"."""
    pairs = [(f"{field}:text").split(":")[:2] for field in fields.split("|") if field]
    inputs = [
        CONTROLS.get(kind, f"<input type={kind} name=x{{}}>").format(at)
        for at, (_, kind) in enumerate(pairs)
    ]
    html = f"<form method={method}>{''.join(inputs)}<button>{caption}</button>"
    form = read_forms(Tree(html))[0]
    return classify(
        read_cues(form, dict(zip(form.controls, (label for label, _ in pairs), strict=False)))
    )


@pytest.mark.parametrize(
    ("kind", "fields", "caption"),
    [
        ("search", "資料名|編著者|出版社|刊行年|所蔵館:select", "けんさく"),
        ("search", "会議名:select|発言者|ことば", "検索実行"),
        ("search", "沿線:select|家賃:select|間取り:select|ペット可:checkbox", "この条件でさがす"),
        ("search", "商号又は名称|所在地|許可番号|電話番号", "照会"),
        ("search", "フリーワード", "GO"),
        ("search", "Aktenzeichen|Gericht:select|Datum von|Datum bis", "Suche starten"),
        ("search", "Nom|Prénom|Commune", "Lancer la recherche"),
        ("search", "Título|Autor|Editorial", "Buscar"),
        ("search", "書名|著者", ""),
        ("search", "书名|作者", "查询"),
        ("search", "검색어", "조회"),
        ("search", "Licensee surname|Town|Postcode", "Search the register"),
        ("login", "利用者カード番号|暗証番号:password", "認証する"),
        ("login", "Ausweisnummer|Passwort:password", "Einloggen"),
        ("login", "Correo|Contraseña:password", "Entrar"),
        ("registration", "氏名|Eメール|パスワード:password|パスワード確認:password", "入会する"),
        ("registration", "Pseudo|Courriel|Mot de passe:password|Retapez:password", "Je m'inscris"),
        ("recovery", "ご登録のメールアドレス", "パスワードを再設定"),
        ("recovery", "E-Mail", "Passwort anfordern"),
        ("contact", "おなまえ|Eメール|ご意見・ご要望:textarea", "この内容で送る"),
        ("contact", "Ihr Name|Telefon|Ihr Anliegen:textarea", "Abschicken"),
        ("contact", "姓名|邮箱|留言:textarea", "提交"),
        ("contact", "ご氏名|お電話", "送信"),
        ("contact", "おなまえ|メッセージ", "OK"),
        ("contact", "書名|著者|お名前|利用者番号", "リクエストする"),
        ("other", "Coupon code", "Apply"),
        ("subscribe", "メールアドレス", "メルマガ登録"),
        ("subscribe", "Votre courriel", "Je m'abonne"),
        ("order", "カラー:select|ご注文数", "買い物かごへ"),
        ("order", "Aantal", "In winkelwagen"),
        ("other", "書名|著者|出版社", "変更を保存"),
        ("other", "", "サインアウト"),
    ],
)
def test_labels_tell_the_kind_in_any_language(kind, fields, caption):
    assert understand(fields, caption).kind == kind


@pytest.mark.parametrize(
    ("fields", "caption", "roles"),
    [
        (
            "資料名|編著者|分野:select|並べ替え:select",
            "検索する",
            [QUERY, QUERY, REFINE, "sorting option"],
        ),
        (
            "ご芳名|貴社名|〒郵便番号|お電話|Eメール|ご相談内容:textarea",
            "送る",
            ["full name", "organization name", "postal code", "phone", "email", "comment text"],
        ),
        (
            "Vorname|Familienname|Wohnort|Passwort:password|Passwort bestätigen:password",
            "Konto anlegen",
            ["first name", "last name", "city", "password", "password confirmation"],
        ),
        (
            "Nom d'utilisateur|Mot de passe:password|Se souvenir de moi:checkbox",
            "Se connecter",
            ["username", "password", "remember me checkbox"],
        ),
    ],
)
def test_labels_tell_the_roles_in_any_language(fields, caption, roles):
    assert list(understand(fields, caption).roles.values()) == [*roles, "submit button"]


def test_romanised_names_stand_in_for_labels():
    html = "<form method=post><input name=shomei><input name=chosha><input type=image name=kensaku>"
    found = classify(read_cues(read_forms(Tree(html))[0], {}))
    assert (found.kind, *found.roles.values()) == ("search", QUERY, QUERY, "submit button")


def test_a_full_search_form_outranks_a_box_and_a_box_outranks_filters():
    forms = ["Title|Author|Format:select", "Keywords", "Brand:select|Category:select"]
    full, box, filters = (understand(fields, "Search", "get").searchness for fields in forms)
    assert 1 >= full > box > filters > 0.5 > understand("E-mail", "Subscribe").searchness


def test_every_field_but_a_hidden_one_has_a_role():
    html = (
        "<input type=hidden name=h><input name=q><input type=radio name=r><input type=radio name=r>"
        "<input type=reset>"
    )
    form = read_forms(Tree(html))[0]
    roles = classify(read_cues(form, {})).roles
    assert [roles.get(group[0]) for group in form.groups] == [
        None,
        QUERY,
        REFINE,
        "reset/clear button",
    ]


def test_an_empty_form_is_of_no_kind():
    found = classify(read_cues(read_forms(Tree("<form action=/search></form>"))[0], {}))
    assert (found.kind, found.searchness, found.roles) == ("other", 0, {})


@pytest.mark.parametrize(
    "hiding", ["style='display: none'", "style='position:absolute;left:-5000px'"]
)
def test_a_box_that_its_wrapper_hides_is_a_honeypot(hiding):
    trap = f"<p {hiding}><input name=b_1></p>"
    html = f"<form method=post><input type=email name=mail>{trap}<button>Subscribe"
    assert list(classify(read_cues(read_forms(Tree(html))[0], {})).roles.values())[1] == "honeypot"
