"""Model-written, model-labelled training forms for what the corpus lacks.

The corpus has few Japanese forms, few catalogues and registers with many fields, and few examples
of the rarer roles. Each recipe below is drawn several times, with fields left out, names made
opaque and the language changed at random. These forms are never part of a test fold.
"""

from collections.abc import Iterator
from random import Random

# More draws would let these forms outweigh the real ones.
DRAWS = 8
OPAQUE_NAMES = 0.4
OPTIONAL_KEPT = 0.6

REFINE, QUERY = "search category / refinement", "search query"

# key: type, role, names, then labels in Japanese, English, German and French.
FIELDS = {
    "words": ("text", QUERY, "kw word", "キーワード;フリーワード|Keywords|Stichwort|Mots clés"),
    "title": ("text", QUERY, "title shomei", "書名;タイトル|Title|Titel|Titre"),
    "author": ("text", QUERY, "author chosha", "著者名;作者|Author|Verfasser|Auteur"),
    "publisher": ("text", QUERY, "pub shuppan", "出版者;件名|Publisher;Subject|Verlag|Éditeur"),
    "isbn": ("text", QUERY, "isbn code", "ISBN;請求記号|ISBN;Case number|Signatur|Cote"),
    "who": ("text", QUERY, "name shimei", "氏名;名称|Name;Last name|Nachname|Nom"),
    "firm": ("text", QUERY, "company kaisha", "事業者名;商号|Business name|Firma|Société"),
    "value": ("text", QUERY, "value term", "検索語;値|Value|Wert|Valeur"),
    "long": ("textarea", QUERY, "query ids", "検索式|Query;Identifiers|Abfrage|Requête"),
    "cell": ("textarea", QUERY, "value field", "書名;備考|Title;Subject;Notes|Autor|Titre"),
    "index": ("select", REFINE, "field komoku", "項目|Field|Feld|Champ"),
    "operator": ("select", REFINE, "op andor", "一致条件|Operator;Match|Operator|Opérateur"),
    "category": ("select", REFINE, "cat kubun", "資料区分;ジャンル|Category|Rubrik|Catégorie"),
    "only": ("checkbox", REFINE, "only flag", "在庫あり;図書|Available|Verfügbar|Disponible"),
    "price": ("text", REFINE, "price_max kakaku", "価格;賃料|Price to|Preis bis|Prix max"),
    "sort": ("select", "sorting option", "sort narabi", "並び順|Sort by|Sortierung|Trier par"),
    "rows": ("select", "sorting option", "limit kensu", "表示件数|Per page|Pro Seite|Par page"),
    "pagesize": ("text", "sorting option", "pagesize limit", "件数|Page size|Pro Seite|Par page"),
    "date": ("text", "full date", "date hizuke", "日付;開催日|Date;Date from|Datum|Date"),
    "year": ("text", "year", "year nen", "出版年;年|Year|Jahr|Année"),
    "month": ("select", "month", "month tsuki", "月|Month|Monat|Mois"),
    "day": ("select", "day", "day dd", "日|Day|Tag|Jour"),
    "born": ("date", "full date", "birthday dob", "生年月日|Birthday|Geburtsdatum|Naissance"),
    "name": ("text", "full name", "name namae", "お名前;氏名|Your name;Full name|Name|Nom complet"),
    "first": ("text", "first name", "fname mei", "名|First name|Vorname|Prénom"),
    "middle": ("text", "middle name", "mname", "Middle name|Middle name|Middle name|Middle name"),
    "last": ("text", "last name", "lname sei", "姓|Last name|Nachname|Nom"),
    "company": ("text", "organization name", "company org", "会社名|Company name|Firma|Société"),
    "gender": ("radio", "gender", "sex gender", "性別|Gender|Anrede|Civilité"),
    "zip": ("text", "postal code", "zip yubin", "郵便番号|Postcode|PLZ|Code postal"),
    "state": ("select", "state", "pref state", "都道府県|State|Bundesland|Région"),
    "city": ("text", "city", "city town", "市区町村|City|Ort|Ville"),
    "street": ("text", "address", "addr jusho", "ご住所;番地|Address|Straße|Adresse"),
    "country": ("select", "country", "country", "国|Country|Land|Pays"),
    "phone": ("text", "phone", "tel denwa", "電話番号|Phone|Telefon|Téléphone"),
    "fax": ("text", "fax", "fax", "FAX番号|Fax|Fax|Fax"),
    "site": ("text", "url", "url web", "ホームページ;URL|Website|Webseite|Site web"),
    "mail": ("text", "email", "mail email", "メールアドレス|E-mail|E-Mail-Adresse|Courriel"),
    "mail2": (
        "text",
        "email confirmation",
        "mail2 email_conf",
        "メールアドレス（確認用）|Confirm e-mail|E-Mail wiederholen|Confirmez le courriel",
    ),
    "user": ("text", "username", "uid userid", "会員ID;利用者番号|Username|Benutzer|Identifiant"),
    "either": (
        "text",
        "username or email",
        "login account",
        "ユーザー名またはメールアドレス|Username or e-mail|Benutzer oder E-Mail|Pseudo ou courriel",
    ),
    "pass": ("password", "password", "pw pass", "パスワード|Password|Kennwort|Mot de passe"),
    "pass2": (
        "password",
        "password confirmation",
        "pw2 pass_conf",
        "パスワード（再入力）|Retype password|Kennwort wiederholen|Confirmez le mot de passe",
    ),
    "question": ("select", "security question", "question", "秘密の質問|Question|Frage|Question"),
    "answer": ("text", "answer to security question", "answer", "答え|Answer|Antwort|Réponse"),
    "zone": ("select", "time zone", "timezone", "タイムゾーン|Time zone|Time zone|Time zone"),
    "about": ("textarea", "about me text", "bio about", "自己紹介|About you|Bio|Description"),
    "stay": (
        "checkbox",
        "remember me checkbox",
        "auto keep",
        "次回から自動でログイン|Remember me|Angemeldet bleiben|Rester connecté",
    ),
    "terms": ("checkbox", "TOS confirmation", "agree doui", "規約に同意する|I agree|AGB|J'accepte"),
    "news": (
        "checkbox",
        "receive emails confirmation",
        "news subscribe",
        "メルマガを受け取る|Send me offers by e-mail|Newsletter abonnieren|Recevoir les offres",
    ),
    "captcha": ("text", "captcha", "captcha code", "画像認証|Security code|Captcha|Recopiez"),
    "trap": (
        "text",
        "honeypot",
        "hp honeypot",
        "空欄のまま|Leave this empty|Leave blank|Leave blank",
    ),
    "subject": ("text", "comment title or subject", "subject", "件名;題名|Subject|Betreff|Objet"),
    "text": (
        "textarea",
        "comment text",
        "body naiyo",
        "お問い合わせ内容;コメント|Message|Nachricht|Commentaire",
    ),
    "remark": ("text", "comment text", "msg", "ひとこと;本文|Comment|Kommentar|Message"),
    "code": ("text", "other", "code", "クーポン;確認コード|Voucher|Gutschein|Code promo"),
    "count": ("text", "product quantity", "qty kosu", "数量;個数|Quantity|Menge|Quantité"),
    "packs": ("select", "product quantity", "quantity num", "数量|Quantity|Anzahl|Quantité"),
    "size": ("select", "other", "size opt", "サイズ|Size|Farbe|Taille"),
    "card": ("text", "other", "cardnumber cvv", "クレジットカード番号|Card number|IBAN|IBAN"),
    "heading": ("text", "other", "title", "タイトル|Title|Titel|Titre"),
    "writer": ("text", "other", "author", "著者|Author|Autor|Auteur"),
    "notes": ("textarea", "other", "data sql", "説明|Details|Details|Détails"),
    "answers": ("radio", "other", "poll ans", "アンケート|Poll|Umfrage|Sondage"),
    "jump": ("select", "other", "jump menu", "メニュー|Jump to|Gehe zu|Menu"),
    "file": ("file", "other", "file", "添付ファイル|File|Datei|Fichier"),
}

SEARCH = "検索;検 索;さがす;この条件で探す|Search;Find|Suchen|Rechercher"
SHOW = "表示;絞り込む;実行|Go;Submit;Apply|Anzeigen;Los|Valider;Filtrer"
BARE = "送信;OK;|Submit;|Absenden;|Valider;"
SEND = "送信;送信する;確認画面へ;入力内容を確認する|Send;Submit|Absenden|Envoyer"
JOIN = "登録する;確認画面へ|Create account;Continue|Registrieren|Inscription"
LOG_IN = "ログイン|Sign in|Anmelden|Connexion"
SAVE = "保存;更新する;追加|Save;Update;Insert|Speichern|Enregistrer"
CART = "カートに入れる;購入する|Add to basket|In den Warenkorb|Acheter"

# kind, fields (optional with ?), button captions, actions.
RECIPES = [
    ("search", "words? title author publisher? isbn? year? category? sort? rows?", SEARCH, "opac"),
    ("search", "title author? publisher? isbn? year? category? only? rows?", SHOW, "list result"),
    ("search", "index value operator index value operator? category? sort?", SEARCH, "query"),
    ("search", "title author publisher? isbn? year?", BARE, "cgi"),
    ("search", "title? author isbn? category?", BARE, "db"),
    ("search", "words category?", BARE, "cgi"),
    ("contact", "name phone company? zip? street? subject?", SEND, "form"),
    ("contact", "name remark", BARE, "form"),
    ("contact", "heading writer name user? phone? mail?", SEND, "request"),
    ("other", "code", "適用;送信|Apply;Submit|OK|Valider", "check"),
    ("search", "index operator? value sort?", SHOW, "list"),
    ("search", "who firm? zip? state? city? phone? category?", SEARCH, "register members"),
    ("search", "who firm? city? category?", SHOW, "list people"),
    ("search", "price price category? only?", SHOW, "list"),
    ("search", "isbn who? date date? category? captcha?", SEARCH, "cases"),
    ("search", "category only only? price? state? year? month? day? sort?", SEARCH, "list"),
    ("search", "long category? only? title? date? operator? pagesize?", SEARCH, "query"),
    ("search", "operator value operator cell operator cell? operator? value?", SEARCH, "table"),
    ("search", "words category? rows? sort?", SHOW, "list"),
    ("contact", "name company? mail mail2? phone? fax? zip? street? subject? text", SEND, "form"),
    (
        "contact",
        "name mail? site? subject? text trap? captcha?",
        "書き込む;投稿|Post|Senden|Publier",
        "bbs",
    ),
    (
        "registration",
        "last first middle? gender? born? zip state city street phone fax? mail pass pass2?",
        JOIN,
        "entry",
    ),
    (
        "registration",
        "user mail mail2? pass pass2 company? site? country? question? answer? zone? about? news?"
        " terms?",
        JOIN,
        "regist",
    ),
    ("login", "user pass stay?", LOG_IN, "login"),
    ("login", "either pass stay?", LOG_IN, "auth"),
    ("recovery", "mail user? captcha?", "再発行する|Reset password|Neues Passwort|Récupérer", "pw"),
    ("subscribe", "name? mail", "購読する;配信登録|Subscribe|Abonnieren|S'abonner", "mailmag"),
    ("order", "size? count", CART, "cart"),
    ("order", "size? packs", CART, "cart"),
    (
        "order",
        "name zip street phone? mail card? count?",
        "注文する|Place order|Bestellen|Commander",
        "order",
    ),
    ("other", "heading writer? year? notes? file?", SAVE, "edit item"),
    ("other", "answers", "投票する|Vote|Abstimmen|Voter", "vote"),
    ("other", "sort rows?", "変更|Go|OK|OK", "list"),
    ("other", "jump", "移動|Go|Los|OK", "jump"),
    ("other", "", "ログアウト;削除|Log out;Delete|Abmelden;Löschen|Déconnexion;Supprimer", "do"),
    ("subscribe", "mail trap", "購読する|Subscribe|Abonnieren|S'abonner", "subscribe"),
]


def examples() -> Iterator[tuple[str, str, str, dict[str, str]]]:
    """A made-up site, the HTML of a form, its kind, and its roles by control name."""
    random = Random(0)
    for number, (kind, fields, captions, actions) in enumerate(RECIPES):
        for draw in range(DRAWS):
            language = max(0, draw - DRAWS + 4)  # Japanese, but for the last three.
            rows, roles = _fields(random, fields, language)
            rows += f'<input type=submit value="{_pick(random, captions, language)}">'
            method = random.choice(("get", "post")) if kind == "search" else "post"
            action = random.choice(("", "index", *actions.split()))
            yield f"recipe {number}", f'<form method={method} action="{action}">{rows}', kind, roles


def _fields(random: Random, keys: str, language: int) -> tuple[str, dict[str, str]]:
    opaque = random.random() < OPAQUE_NAMES
    rows, roles = "", {}
    for at, key in enumerate(keys.split()):
        if key.endswith("?") and random.random() > OPTIONAL_KEPT:
            continue
        type_, role, names, wordings = FIELDS[key.rstrip("?")]
        name = f"{'f' if opaque else random.choice(names.split())}{at}"
        label = _pick(random, wordings, language)
        roles[name] = role
        control = {
            "select": f"<select id={name} name={name}><option><option>…</select>",
            "textarea": f"<textarea id={name} name={name}></textarea>",
        }.get(type_, f"<input type={type_} id={name} name={name}>")
        if role == "honeypot" and opaque:
            rows += f"<p hidden>{control}</p>"
            continue
        rows += f"<p><label for={name}>{label}</label> {control}</p>"
    return rows, roles


def _pick(random: Random, wordings: str, language: int) -> str:
    return random.choice(wordings.split("|")[language].split(";"))
