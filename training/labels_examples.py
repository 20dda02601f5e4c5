"""Invented, model-labelled forms in the layouts that the corpus has few of.

A field's `g` attribute holds its accepted labels, parted by `|`; an empty one means that the
field has no label. They are always in the training set and never in a reported figure.
"""

# ruff: noqa: E501
_YEARS = "<option><option>2022<option>2023<option>2024"
_NUMBERS = "<option><option>1<option>2<option>3"
_MATCH = "<option>を含む<option>で始まる<option>と一致する"
_LOGIC = "<option>AND<option>OR<option>NOT"
_ITEMS = "<option>タイトル<option>著者<option>出版者<option>件名"
_OPS = "<option>=<option>&lt;<option>&gt;<option>LIKE"

EXAMPLES = [
    f"""<h2>蔵書検索</h2><form><table><tr><th>書名<td><input name=a g=書名><select name=b g=書名>{_MATCH}</select>
    <tr><th>著者名<td><input name=c g=著者名><select name=d g=著者名>{_MATCH}</select><br><font size=1>姓と名の間に空白を入れてください</font>
    <tr><th>出版年<td>西暦<input name=e size=4 g=出版年>年～<input name=f size=4 g=出版年>年
    <tr><th>資料区分<td><input type=checkbox name=k value=1 g=資料区分>図書<input type=checkbox name=k value=2>雑誌
    <tr><th>表示件数<td><select name=n g=表示件数>{_NUMBERS}</select>件ずつ表示</table><input type=submit value=検索></form>""",
    f"""<form><table><tr><td bgcolor=#ccc>■ 賃料<td><select name=a g=賃料>{_NUMBERS}</select>万円以上 <select name=b g=賃料>{_NUMBERS}</select>万円以下
    <td bgcolor=#ccc>■ 駅徒歩<td><input name=c g=駅徒歩>分以内<tr><td>■ 専有面積<td><input name=d g=専有面積>m<sup>2</sup>～<input name=e g=専有面積>m<sup>2</sup>
    <td>■ 築年数<td>築<input name=f g=築年数>年以内</table></form>""",
    f"""<form><dl><dt>フリーワード<dd><input name=a placeholder="例：温泉 露天風呂" g=フリーワード><p class=note>※複数の語はスペースで区切ってください</p>
    <dt>宿泊日<span>必須</span><dd><select name=y g=宿泊日>{_YEARS}</select>年<select name=m g=宿泊日>{_NUMBERS}</select>月<select name=d g=宿泊日>{_NUMBERS}</select>日
    <dt>ご予算<dd>1泊あたり <input name=p g=ご予算>円 〜 <input name=q g=ご予算>円<dt>食事<dd><input type=radio name=r value=1 g=食事>朝食付き <input type=radio name=r value=2>なし</dl></form>""",
    """<form><table><tr><th>お名前<span class=req>必須</span><td>姓<input name=a g="お名前|姓">名<input name=b g="お名前|名">
    <tr><th>郵便番号<td>〒<input name=c size=3 g=郵便番号>-<input name=d size=4 g=郵便番号>（半角数字）
    <tr><th>電話番号<td><input name=e g=電話番号>－<input name=f g=電話番号>－<input name=h g=電話番号><br>例）03-0000-0000
    <tr><th>ご住所<td><p>番地まで正確にご記入ください。</p><input name=i g=ご住所><tr><th>備考<td>ご要望があればお書きください<br><textarea name=j g=備考></textarea></table></form>""",
    f"""<form><p>検索条件を入力してください。</p><table><tr><td><td><select name=f1 g="">{_ITEMS}</select><td><input name=k1 g="">
    <tr><td><select name=o2 g="">{_LOGIC}</select><td><select name=f2 g="">{_ITEMS}</select><td><input name=k2 g="">
    <tr><td><select name=o3 g="">{_LOGIC}</select><td><select name=f3 g="">{_ITEMS}</select><td><input name=k3 g=""></table></form>""",
    f"""<form><table><tr><td>Field<td>Type<td>Operator<td>Value<tr><td>sku<td>varchar(20)<td><select name=o1 g=sku>{_OPS}</select><td><input name=v1 g=sku>
    <tr><td>weight<td>float<td><select name=o2 g=weight>{_OPS}</select><td><input name=v2 g=weight>
    <tr><td>remarks<td>text<td><select name=o3 g=remarks>{_OPS}</select><td><textarea name=v3 g=remarks></textarea></table></form>""",
    f"""<form><table><thead><tr><th>Column<th>Type<th>Collation<th>Operator<th>Value<tbody><tr><th>city<td>CHAR<td>latin1<td><select name=o1 g=city>{_OPS}</select><td><input name=v1 g=city>
    <tr><th>founded<td>INT<td><td><select name=o2 g=founded>{_OPS}</select><td><input name=v2 g=founded>
    <tr><th>mayor<td>CHAR<td>latin1<td><select name=o3 g=mayor>{_OPS}</select><td><input name=v3 g=mayor></table></form>""",
    """<form><table><tr><td>品名<td>型番<td>メーカー<td><tr><td><input name=a g=品名><td><input name=b g=型番><td><input name=c g=メーカー><td><input type=submit value=検索></table></form>""",
    """<form><table><tr><th>出発地<th>到着地<tr><td><input name=a g=出発地><td><input name=b g=到着地><tr><th>経由<th>人数<tr><td><input name=c g=経由><td><input name=d g=人数>名</table></form>""",
    f"""<form><table><tr><th rowspan=2>裁判年月日<td><input type=radio name=t value=1 g=裁判年月日>期日指定<input type=radio name=t value=2>期間指定
    <tr><td><select name=e g=裁判年月日><option>令和<option>平成</select><input name=y g=裁判年月日>年<input name=m g=裁判年月日>月<input name=d g=裁判年月日>日から<br>
    <select name=e2 g=裁判年月日><option>令和<option>平成</select><input name=y2 g=裁判年月日>年<input name=m2 g=裁判年月日>月<input name=d2 g=裁判年月日>日まで
    <tr><th>事件番号<td>第<input name=n g=事件番号>号<tr><th>全文<td><input name=k1 g=全文>or<input name=k2 g=全文><br>and<br><input name=k3 g=全文>or<input name=k4 g=全文></table><select name=s g="">{_NUMBERS}</select></form>""",
    """<form><table><tr><th rowspan=2>所在地<th>市区町村<td><input name=a g=市区町村><tr><th>町名<td><input name=b g=町名>
    <tr><th rowspan=2>規模<th>従業員数<td><input name=c g=従業員数>人以上<tr><th>資本金<td><input name=d g=資本金>万円以上</table></form>""",
    """<form><table><tr><td><img src=a.gif alt=キーワード><td><table><tr><td><input name=a g=キーワード><td><img src=s.gif alt=""><td>（例：カレー）</table>
    <tr><td><img src=b.gif alt=調理時間><td><table><tr><td><input name=b g=調理時間><td>分<td>～<td><input name=c g=調理時間><td>分</table></table></form>""",
    """<form>【商品名】<br><input name=a g=商品名><br>※ひらがなでも検索できます<br><br>【価格帯】<br><input name=b g=価格帯>円から<input name=c g=価格帯>円まで<br>【JANコード】<br><input name=d g=JANコード>（13桁）</form>""",
    f"""<form><div class=row><div class=ttl>職種</div><div class=body><select name=a g=職種><option value="">選択してください<option>営業</select></div></div>
    <div class=row><div class=ttl>希望年収</div><div class=body><div><select name=b g=希望年収>{_NUMBERS}</select></div><div>〜</div><div><select name=c g=希望年収>{_NUMBERS}</select></div></div></div>
    <div class=row><div class=ttl>勤務地</div><div class=body><p>市区町村名まで指定できます</p><input name=d placeholder=東京都港区 g=勤務地></div></div></form>""",
    """<form><ul><li><input name=a g=著者名> 著者名<li><input name=b g=書名> 書名<li><input name=c g=出版社> 出版社</ul></form>""",
    """<form><h3>Leave a note</h3><p><input name=a g=Name> <small>Name (required)</small><p><input name=b g=Mail> <small>Mail (will not be published)</small><p><input name=c g=Website> <small>Website</small></form>""",
    """<form><input name=a g=Street> Street<br><input name=b g=Town> Town<br><input name=c g=County> County<br><input type=submit></form>""",
    """<form><table><tr><td><input name=a g=Composer><td>Composer<tr><td><input name=b g=Work><td>Work<tr><td><input name=c g=Orchestra><td>Orchestra</table></form>""",
    """<form><div><input name=a g=Vorname><span>Vorname</span></div><div><input name=b g=Nachname><span>Nachname</span></div><div><input name=c g=Wohnort><span>Wohnort</span></div></form>""",
    """<form><table><tr><td>会員番号<br>暗証番号<br>生年<td><input name=a g=会員番号><br><input name=b g=暗証番号><br><input name=c g=生年></table></form>""",
    """<form><div><div>Make</div><div>Model</div></div><div><input name=a g=Make><input name=b g=Model></div></form>""",
    """<div><a href=/>ホーム</a> | <a href=/m>サイトマップ</a> | <a href=/c>お問い合わせ</a></div><form><input name=q g=""><input type=submit value=検索></form>""",
    """<ul><li><a href=/>Home</a><li><a href=/a>About us</a></ul><form><input name=q g=""><button>Go</button> <a href=/adv>Advanced search</a></form><p>Welcome to our shop.""",
    """<h1><a href=/><img alt="Harbour Books" src=l.gif></a></h1><form><input name=q g=""><input type=submit value=Search><hr>Searching 1,204 documents</form>""",
    """<p>全国の図書館の資料をまとめて探すことができます。</p><form><input name=q g=""><input type=image src=b.gif alt=検索><a href=/h>ヘルプ</a></form>""",
    """<div><a href=/l>ログイン</a></div><form><input name=q placeholder="何をお探しですか？" g="何をお探しですか"><button>検索</button></form>""",
    """<div>送料無料キャンペーン実施中！</div><form><input name=q value="商品名を入力" onfocus="this.value=''" g=商品名を入力><input type=submit value=GO></form>""",
    """<div class=side><h3>サイト内検索</h3><form><input name=q g=サイト内検索><input type=submit value=検索></form></div>""",
    """<table><tr><td>商品検索<td><form><input name=q g=商品検索><input type=submit value=GO></form><td><a href=/c>カートを見る</a></table>""",
    f"""<form><fieldset><legend>開催期間</legend><input name=a g=開催期間> ～ <input name=b g=開催期間></fieldset><fieldset><legend>対象</legend>
    <label><input type=radio name=t value=1 g=対象>こども</label><label><input type=radio name=t value=2>おとな</label></fieldset>
    <fieldset><legend>詳しい条件</legend>会場 <input name=c g=会場> 定員 <select name=d g=定員>{_NUMBERS}</select></fieldset></form>""",
    """<form><fieldset><legend>Format</legend><ul><li><input type=checkbox name=f value=1 g=Format> Hardback<li><input type=checkbox name=f value=2> Paperback</ul></fieldset>
    <p>Condition:<br><input type=radio name=c value=1 g=Condition>New<br><input type=radio name=c value=2>Used<p>Seller <input name=s g=Seller></form>""",
    f"""<form>キーワード：<input name=a g=キーワード> <input type=radio name=o value=1 g="キーワード|">AND <input type=radio name=o value=2>OR<br>
    並び順：<select name=s g=並び順><option>新着順<option>価格順</select>　表示：<select name=n g=表示>{_NUMBERS}</select>件</form>""",
    """<form><table><tr><td colspan=2><b>科目名</b>（一部でも可）<tr><td width=20><td><input name=a g="科目名|科目名（一部でも可）"><tr><td colspan=2><b>担当教員</b><tr><td><td><input name=b g=担当教員>
    <tr><td colspan=2><b>単位数</b><tr><td><td><input name=c g=単位数>単位</table></form>""",
    """<form><table><tr><th>件名<td>：<td><input name=a g=件名><td>全角30文字以内<tr><th>発注機関<td>：<td><input name=b g=発注機関><td><input type=button value=選択>
    <tr><th>公告日<td>：<td>（自）<input name=c g=公告日><br>（至）<input name=d g=公告日><td>YYYY/MM/DD</table></form>""",
    """<form><table><tr><th>氏名<br><small>（全角カナ）</small><td><span>例：ヤマダ タロウ</span><br><input name=a g=氏名><tr><th>会員ID<td><img alt=必須 src=r.gif><td><input name=b g=会員ID>
    <tr><th>メール<td><img alt=任意 src=o.gif><td>半角英数字で入力<br><input name=c g=メール></table></form>""",
    """<form><table><tr><th>Price<td>$<input name=a g=Price> - $<input name=b g=Price><tr><th>Published<td><input name=c g=Published>/<input name=d g=Published>/<input name=e g=Published> (mm/dd/yyyy)
    <tr><th>Weight<td><input name=f g=Weight> kg to <input name=h g=Weight> kg<tr><th>Notes<td><i>Separate words with commas.</i><br><input name=i g=Notes></table></form>""",
    f"""<form><div class=field><h4>エリア</h4><ul><li><label><input type=checkbox name=a value=1 g=エリア>北部</label><li><label><input type=checkbox name=a value=2>南部</label></ul></div>
    <div class=field><h4>走行距離</h4><span><select name=b g=走行距離><option value="">下限なし<option>1万km</select></span><span>～</span><span><select name=c g=走行距離><option value="">上限なし<option>1万km</select></span></div>
    <div class=field><h4>年式</h4><select name=d g=年式>{_YEARS}</select>年以降</div></form>""",
    """<form><select name=c g=カテゴリ><option value="">カテゴリ<option>食品<option>雑貨</select><select name=p g=都道府県><option value="">-- 都道府県 --<option>青森県</select><input name=q placeholder=キーワード g=キーワード></form>""",
    f"""<form><div><span>Search:</span><input name=q g=Search></div><div><select name=c g="column|"><option value="">- column -<option>size<option>colour</select><select name=o g="">{_OPS}</select><input name=v g=""></div>
    <div><select name=s g="Sort"><option value="">Sort...<option>Sort by size</select><input type=submit value=Apply></div></form>""",
    """<form><table><tr><th><th>Filter<th>Show<th>Order by<tr><th>Owner:<td><input name=a g=Owner><td><input type=checkbox name=c value=1 g=Show><td><input type=radio name=s value=1 g="Order by">
    <tr><th>Topic:<td><input name=b g=Topic><td><input type=checkbox name=c value=2><td><input type=radio name=s value=2></table></form>""",
    """<form><p>图书名称：<input name=a g=图书名称> 支持模糊查询<p>定价：<input name=b g=定价>元 至 <input name=c g=定价>元<p>出版社：<input name=d g=出版社></form>""",
    """<form><table><tr><td>Hinta<td><input name=a g=Hinta> – <input name=b g=Hinta> €<tr><td>Sijainti<td><input name=c g=Sijainti><br><small>Kirjoita kunta tai postinumero.</small><tr><td>Huoneita<td><input name=d g=Huoneita> kpl</table></form>""",
    """<form><table><tr><th>検索語<td><input type=radio name=o value=1 g="検索語|">すべて含む <input type=radio name=o value=2>いずれか含む<br><input name=a g=検索語>
    <tr><th>分野<td><input type=checkbox name=f value=1 g=分野>建築 <input type=checkbox name=f value=2>土木<br><input name=b g=分野></table></form>""",
    """<form><table><tr><td><td>Match<td>List<td>Group<tr><td>Status<td><input name=a g=Status><td><input type=checkbox name=l value=1 g=List><td><input type=radio name=r value=1 g=Group>
    <tr><td>Due<td><input name=b g=Due><td><input type=checkbox name=l value=2><td><input type=radio name=r value=2>
    <tr><td>Team<td><input name=c g=Team><td><input type=checkbox name=l value=3><td><input type=radio name=r value=3></table></form>""",
    f"""<form><table><tr><td>Field<td>Type<td>Operator<td>Value<tr><td>code<td>NUMBER<td><select name=o1 g=code>{_OPS}</select><td><input name=value_1 g=code>
    <tr><td>maker<td>STRING<td><select name=o2 g=maker>{_OPS}</select><td><input name=value_2 g=maker>
    <tr><td>stock<td>NUMBER<td><select name=o3 g=stock>{_OPS}</select><td><input name=value_3 g=stock></table></form>""",
    """<form><input type=radio name=t value=1 g="">受付番号 <input name=a g=受付番号><br><input type=radio name=t value=2>申請者名 <input name=b g=申請者名></form>""",
    """<form><table><tr><td rowspan=3>発行<td>発行元<td><input name=a g=発行元><tr><td>発行地<td><input name=b g=発行地><tr><td>版<td><input name=c g=版></table></form>""",
    """<form><b>Period:</b><br><input type=radio name=t value=1 g=Period>Any time<br><input type=radio name=t value=2>Changed since<br><input name=a g="Changed since"></form>""",
    """<form><h2>Find a part</h2><input name=a g="Find a part"> Maker: <input name=b g=Maker></form>""",
    """<div>Your basket is empty</div><form><input name=q g=""><input type=image src=go.gif></form>""",
    """<form><input name=q value="otters" g=""><input type=submit value=Search></form>""",
    """<form><input name=w value="夏目漱石" g=""><input type=submit value=検索></form>""",
    """<form><input name=s value="Blue Train" g=""><input type=image src=go.gif></form>""",
    """<form><input name=query value="BBC" g=""><input type=submit value="New search"></form>""",
    """<span>会員数 12,345人</span><form><input name=q g=""><input type=submit value=検索></form>""",
    """<img alt="Northern Records" src=l.gif><form><input name=q value="Artist or album" onfocus="wipe(this)" g="Artist or album"><a href="javascript:go()">Go</a></form>""",
    """<form><p>住所<br><input name=a g=住所><br><input name=b g=住所><p>勤務先<br><input name=c g=勤務先></form>""",
    """<form><dl><dt><img src=t.gif alt=店名><dd><input name=a g=店名></dl><dl><dt>最寄り駅<dd><span>駅名の一部でも構いません</span><dd><input name=b g=最寄り駅>駅</dl><dl><dt>席数<dd><ul><li><input name=c g=席数>席<li>～<li><input name=d g=席数>席</ul></dl></form>""",
    """<form><table><tr><th>排気量<td><input name=a g=排気量>cc ～ <input name=b g=排気量>cc<tr><th>馬体重<td><input name=c g=馬体重>キロ以上 <input name=d g=馬体重>キロ以下
    <tr><th>巻号<td><input name=e g=巻号>巻<input name=f g=巻号>号<tr><th>開講<td>週<input name=h g=開講>コマ×<input name=i g=開講>週</table></form>""",
]
