"""The words of the generated forms. Each entry lists its alternatives, parted by `|`."""

from typing import NamedTuple


class Language(NamedTuple):
    """`groups` are headings with the labels under them; `folded` are labels of two lines."""

    names: str
    groups: str
    folded: str
    hints: str
    samples: str
    prompts: str
    titles: str
    sections: str
    joiners: str
    ends: str
    lead_ins: str
    units: str
    currencies: str
    terms: str
    marks: str
    colons: str
    messages: str
    commands: str
    links: str


JAPANESE = Language(
    "書名|著者名|所在地|開催場所|分野|定員|受付期間|担当課|最寄駅|フリーワード|間取り|業種|会社名|"
    "整理番号|価格|重さ|作成者|学部・学科|利用目的|キーワード|産地|対象年齢|契約方式|寸法|案件名称|"
    "公告日|工事場所|事件番号|裁判所名|参照法条|発言者|馬名|調教師|勤務地|ご希望の連絡方法|ふりがな|"
    "メールアドレス（確認用）|建物名・部屋番号|お問い合わせ内容|入札執行日|登録番号|資料コード",
    "お名前:姓,名|フリガナ:セイ,メイ|ご住所:都道府県,市区町村,番地|申請者:法人名,代表者,担当部署|"
    "連絡先:自宅,携帯|人数:大人,子供,幼児|血統:父,母,母の父|掲載誌:誌名,巻号,掲載頁|"
    "寸法:幅,奥行,高さ|当事者:原告,被告|名称:正式名,よみ",
    "メールアドレス/（確認用）|お問い合わせ/番号（8）|ご希望の/配達時間帯|区分 12/特選セット 300g|"
    "受注者の/商号又は名称|品番：A7/国産はちみつ",
    "※複数指定できます|（例：山田太郎）|半角数字で入力してください。|スペース区切りでAND検索|"
    "（前方一致）|一部分でも可|カタカナ可|空欄ならすべてが対象になります。|入力例：1234|"
    "（全角）|ハイフンなし|例）03-0000-0000|※確認のためもう一度ご入力ください|20文字以内|"
    "日中連絡のつく番号|建物名まで|わかる範囲で|（西暦）",
    "例）東京|山田 太郎|入力してください|1000|指定なし|例：さくら|上限なし|"
    "ここに入力|株式会社○○|090-1234-5678|ヤマダ|花子|ハナコ|鈴木",
    "{}を入力|{}を入力してください|{}で検索|{}",
    "詳細検索|条件を指定して探す|検索条件|下記の項目を入力して検索ボタンを押してください。|基本情報",
    "お客様情報|絞り込み条件|書誌事項|その他の条件|■物件の条件",
    "～|〜|-|から",
    "開始,終了|下限,上限|自,至|最低,最高",
    "1泊あたり|月額|西暦|税込|最大|〒",
    "円|万円|年|㎡|人|件|kg|ヶ月|部屋|ｃｍ|を含む|番|文字|回|歳以上",
    "¥|￥",
    "あり|なし|新着|一般|公開中|すべて|国内|海外",
    "*|必須|※|（必須）|任意|【必須】",
    "||：",
    "{}は必須です|{}が入力されていません|{}を正しく入力してください。",
    "検索|クリア|参照|選択|住所自動入力|この条件で探す",
    "もっと見る|一覧から選ぶ|ヘルプ|郵便番号を調べる|さらに表示",
)
ENGLISH = Language(
    "Title|Author|Venue|Party name|Docket|Colour|Town or city|Keywords|Reference|Seats|Maker|"
    "Date filed|Price|Department|Length|Region|Job type|Company|Course code|Grade|Licence No.|Ward|"
    "Attorney|Case #|Business name|Suburb|Lodged|Words in the abstract|Search for|Find|Vessel|Lot|"
    "With all of the words|Where are you going?|Zip|Counsel|Opinion text|Bar number|Folio|Agency|"
    "Show records that mention|Enter a product code|Your e-mail|Max. results|Sponsor|Bill|Breed",
    "Applicant:Surname,Given name,Initial|Name:First,Middle,Last|Site:Number,Street,Suburb|"
    "Citation:Volume,Reporter,Page|Party:Plaintiff,Defendant|Travellers:Adults,Children|"
    "Plan:Lot,Block,Section|Dimensions:Width,Depth,Height|Case:Prefix,Sequence,Suffix|"
    "Words:All of these,Exact phrase,None of these|Vehicle:Make,Model,Plate",
    "Case/Number|Date of/Birth|Name of the/business|Words in/title|Lower court/docket|"
    "Confirm e-mail/address|Registration/No.",
    "(optional)|e.g. Smith, John|Separate words with commas.|Leave blank for all|(last, first)|"
    "Wildcards are allowed|You can type part of a word|What is this?|(mm/dd/yyyy)|dd/mm/yyyy|"
    "Example: 12-3456|numbers only|no dashes|Format: 99-AA-999|Partial names work too|"
    "Use % for any letters|Up to five, one a line|Exact matches only|"
    "As shown on your notice|Current records|Whole or part",
    "e.g. Leeds|Type here|Jane Doe|0|any|name@example.org|Search...|mm/dd/yyyy|Start typing|12345",
    "Enter {}|Search by {}|{}...|{}",
    "Advanced search|Find a record|Fill in one or more of the boxes below.|Your details|"
    "Public register|* marks a field that you must fill in|Quick search",
    "General|Case details|Narrow your search|Other criteria|OR|- or -|Step 2|Property information",
    "-|to|–|and|through",
    "From,To|Min,Max|Start,End|from,to|Between,and|Low,High",
    "up to|at least|within|starts with|contains|No.",
    "kg|miles|%|€|days|beds|per night|sq ft|or more|results",
    "$|£|US$|€|A$|EUR|Rs.",
    "Yes|No|Open|Closed|Any|Local|National|Recent",
    "*|(required)|*",
    "|:|:",
    "{} is required.|Please enter a valid {}|"
    "Invalid {}|Required|{} must be filled in|Enter a value",
    "Search|Go|Clear|Look up|Select|Find now|Pick|Submit|Add another",
    "More...|Show all|Help|Browse the list|See more choices|Search tips|Back to top|Choose",
)
PORTUGUESE = Language(
    "Ementa|Relator|Órgão julgador|Número do processo|Comarca|Assunto|Classe|Nome da parte|Bairro|"
    "Palavras-chave|Data de publicação|Valor|Pesquisa livre|Advogado|Município|Legislação",
    "Endereço:Rua,Número,Bairro|Norma:Tipo,Artigo,Inciso|Inscrição:Número,Letra,Seccional",
    "Data do/julgamento|Número/de origem|Nome do/advogado",
    "(dd/mm/aaaa)|Ex.: 0001234-56|somente números|Use aspas para uma expressão exata.|(opcional)",
    "Digite aqui|0000000-00|dd/mm/aaaa|ex: contrato",
    "Digite {}|Informe {}|{}",
    "Consulta de jurisprudência|Preencha ao menos um campo.|Pesquisa avançada",
    "Campos específicos|Dados do processo|Filtros",
    "a|até|-|à",
    "De,Até|Inicial,Final|Mínimo,Máximo",
    "até|contém|nº",
    "dias|km|m²|por página",
    "R$|€",
    "Sim|Não|Todos|Acórdãos|Cível|Criminal",
    "*",
    "|:",
    "{} é obrigatório|Valor inválido|Campo obrigatório",
    "Pesquisar|Limpar|Consultar|Selecionar",
    "Ver mais|Ajuda|Mais opções",
)
# A language with no word list, so that structure alone must decide.
FINNISH = Language(
    "Nimeke|Tekijä|Paikkakunta|Hakusana|Hinta|Vuosi|Osasto|Kustantaja|Huoneiden määrä|Alue|"
    "Diaarinumero|Asiasana|Toimiala|Päätöksen päivä|Kaupunginosa|Tunnus",
    "Hakija:Sukunimi,Etunimi|Osoite:Katu,Numero,Kunta|Mitat:Leveys,Korkeus",
    "Päätöksen/numero|Yrityksen/nimi",
    "(esim. Virtanen)|Voit katkaista tähdellä.|vähintään kolme merkkiä|Erota pilkulla",
    "esim. Turku|0|kirjoita tähän",
    "{}|{}...",
    "Tarkennettu haku|Täytä yksi kenttä.|Hakuehdot",
    "Perustiedot|Rajaukset",
    "-|–",
    "Alkaen,Päättyen",
    "enintään|noin",
    "kpl|€|vuotta",
    "€",
    "Kyllä|Ei|Kaikki|Uudet|Vanhat|Muut",
    "*",
    "|:",
    "{} puuttuu.|Tarkista arvo!",
    "Hae|Tyhjennä|Valitse",
    "Lisää...|Ohje",
)
