"""More invented, model-labelled forms, each with several things near a field that are no label.

They are marked up as `labels_examples` is.
"""

# ruff: noqa: E501
_N = "<option><option>1<option>2<option>3"
_Y = "<option><option>2023<option>2024"
_RED = "style='color:Red;visibility:hidden'"

HARD_EXAMPLES = [
    f"""<form><table><tr><td colspan=4><span class=sectionHead>Search by licence</span><tr><td><span>Licence #</span><td><input name=a g="Licence"><span {_RED}>*</span><td>-<td><input name=b g="Licence">
    <tr><td colspan=4 align=center><b>- OR -</b><tr><td colspan=4><span class=sectionHead>Search by person</span><tr><td>Last Name<br><input name=c g="Last Name"><td>First Name<br><input name=d g="First Name"><td>M.I.<br><input name=e g="M.I."><td><input type=checkbox name=s> Sounds like</table></form>""",
    """<form><table><tr><td><b>Find cases filed</b><td>on or after<td><input name=a g="on or after|Find cases filed"><td><a href="javascript:cal()"><img alt="Pick a date"></a><tr><td><td>on or before<td><input name=b g="on or before|Find cases filed"><td><a href="javascript:cal()"><img alt="Pick a date"></a>
    <tr><td><b>Clerk's reference</b><td><td><input name=c g="Clerk's reference"><td>(e.g. 04/1187)</table></form>""",
    """<form><div class=row><div class="col-3"><strong>Proposal</strong> <i class="fa fa-info" title="Words in the description"></i></div><div class="col-9"><div class=input-group><span class=input-group-addon>Contains</span><input name=a g="Proposal|Contains"></div></div></div>
    <div class=row><div class="col-3"><strong>Estimated cost</strong></div><div class="col-4"><div class=input-group><span class=input-group-addon>NZ$</span><input name=b g="Estimated cost"><span class=input-group-addon>.00</span></div></div><div class="col-1">to</div><div class="col-4"><div class=input-group><span class=input-group-addon>NZ$</span><input name=c g="Estimated cost|to"><span class=input-group-addon>.00</span></div></div></div></form>""",
    """<form><font size=2><b>Quick find</b><br>Type a word or two and press Go.<br><input name=a g="Quick find|Type a word or two and press Go"> <input type=submit value=Go><br><a href=/adv>Advanced search</a> | <a href=/help>Help</a></font></form>""",
    f"""<form><table><tr><td rowspan=2 bgcolor=#eee>裁判年月日<td><input type=radio name=m>期日指定 <input type=radio name=m>期間指定<tr><td><select name=e><option>令和<option>平成</select><input name=a g=裁判年月日>年<input name=b g=裁判年月日>月<input name=c g=裁判年月日>日
    <tr><td bgcolor=#eee>事件番号<td><select name=f><option>令和<option>平成</select><input name=d g=事件番号>年（<select name=k>{_N}</select>）第<input name=h g=事件番号>号
    <tr><td rowspan=2 bgcolor=#eee>全文<td><input name=i g=全文> or <input name=j g=全文> or <input name=l g=全文><tr><td>and <input name=n g=全文> or <input name=o g=全文></table></form>""",
    """<form><table><tr><th rowspan=3>ご住所<span class=hissu>必須</span><td>郵便番号<td>〒<input name=a g=郵便番号>-<input name=b g=郵便番号><button type=button>住所を自動入力</button><tr><td>市区町村<td><input name=c g=市区町村><span class=ex>例：千代田区</span><tr><td>それ以降<td><input name=d g=それ以降>
    <tr><th>E-mail<br><span>（半角）</span><td><input name=e g=E-mail><br>確認のため再入力<br><input name=f g="確認のため再入力|E-mail"></table></form>""",
    """<form><div class=item><div class=item-l><p>お名前</p><p class=req>必須</p></div><div class=item-r><input name=a placeholder="山田　花子" g=お名前></div></div><div class=item><div class=item-l><p>電話番号</p><p class=any>任意</p></div><div class=item-r><p class=att>日中つながる番号</p><input name=b placeholder=09012345678 g=電話番号></div></div>
    <div class=item><div class=item-l><span>必須</span>会社名・団体名</div><div class=item-r><input name=c placeholder="〇〇株式会社" g=会社名・団体名></div></div></form>""",
    """<form><p>■キーワードで探す</p><p><input name=a g=キーワードで探す><input type=submit value=検索></p><p>※スペースで区切ると絞り込めます</p><p>■番号で探す</p><p>第<input name=b g=番号で探す>号<input type=submit value=検索></p></form>""",
    f"""<form><table><tr><td>Make<td>Model<td colspan=3>Year<td colspan=3>Price<tr><td><select name=a g=Make>{_N}</select><td><input name=b g=Model><td><input name=c g=Year><td>to<td><input name=d g="Year|to"><td>$<input name=e g=Price><td>to<td>$<input name=f g="Price|to"></table></form>""",
    """<form>Show me homes within <input name=a g="Show me homes within"> miles of ZIP code <input name=b g="miles of ZIP code|ZIP code"> <input type=submit></form>""",
    """<form><table><tr><td valign=top><b>Find results</b><td><table><tr><td>with <b>every</b> word<td><input name=a g="with every word"><tr><td>with this <b>phrase</b><td><input name=b g="with this phrase"><tr><td><b>without</b> these words<td><input name=c g="without these words"></table>
    <tr><td><b>Writer</b><td><table><tr><td>Only papers written by<td><input name=d g="Writer|Only papers written by"><br><font size=1>e.g. "J Doe"</font></table></table></form>""",
    f"""<form><div class=field><span class=lbl>Street number</span><span {_RED}>Numbers only</span><input name=a g="Street number"></div><div class=field><span class=lbl>Street name</span><span class=req>(Required)</span><div class=wm><input name=b value="Do not include the street type" onfocus=x() g="Street name"></div></div>
    <div class=field><a href=# class=help>What is a parcel ID?</a><span class=lbl>Parcel ID</span><input name=c g="Parcel ID"></div></form>""",
    """<form><ul><li class=facet><h3><a href=#>Weight</a></h3><ul><li><input type=checkbox name=w><a href=/1>Under 1 kg</a> (12)<li><input type=checkbox name=w><a href=/2>1 to 5 kg</a> (40)<li><a href=/m>See more</a></ul><div><input name=a g=Weight> kg – <input name=b g=Weight> kg <button>Go</button></div>
    <li class=facet><h3><a href=#>Seller</a></h3><div><input name=c g=Seller><button>Go</button></div></ul></form>""",
    """<form><div class=mdc-text-field><span class=material-icons>search</span><input name=a g="Species"><div class=outline><div class=notch><span class=floating-label>Species</span></div></div></div><div class=helper-line>Latin or common name</div>
    <div class=mdc-text-field><span class=material-icons>place</span><input name=b g="Locality"><div class=outline><div class=notch><span class=floating-label>Locality</span></div></div></div></form>""",
    """<form><table><tr><td><input type=radio name=by checked><td>By roll number<td><input name=a g="By roll number"><tr><td><input type=radio name=by><td>By owner<td><input name=b g="By owner"><tr><td><td><td><i>Surname first, no commas</i><tr><td><input type=radio name=by><td>By sale date<td><input name=c g="By sale date"> thru <input name=d g="By sale date|thru"></table></form>""",
    """<form><pre>Call sign: <input name=a g="Call sign">   Frequency: <input name=b g=Frequency> MHz
    Licensee:  <input name=c g=Licensee>   State:     <input name=d g=State></pre></form>""",
    f"""<form><table><tr><td><img src=kw.gif alt=Keyword><td><img src=sp.gif alt=""><td><img src=cat.gif alt=Category><tr><td><input name=a g=Keyword><td><td><select name=b g=Category>{_N}</select><td><input type=image alt=Search></table></form>""",
    f"""<form><fieldset><legend>Suchkriterien</legend><div><span>Aktenzeichen:</span><input name=a g=Aktenzeichen><span>/</span><input name=b g=Aktenzeichen><span>z.B. 12/345</span></div><div><span>Entscheidungsdatum</span><span>von:</span><input name=c g="von|Entscheidungsdatum|Entscheidungsdatum von"><span>bis:</span><input name=d g="bis|Entscheidungsdatum"></div>
    <div><span>Treffer pro Seite</span><select name=e g="Treffer pro Seite">{_N}</select></div></fieldset></form>""",
    f"""<form><table><tr><th>予定価格<td><input name=a g=予定価格>千円以上<input name=b g=予定価格>千円未満<th>年度<td><select name=c g=年度>{_Y}</select>年度<tr><th>開札日<td><input name=d g=開札日><img alt=カレンダー> から <input name=e g=開札日><img alt=カレンダー> まで<br>（例：20240401）<th>業者名<td><input name=f g=業者名><input type=button value=参照>を含む</table></form>""",
    """<form><div class=box><div class=hd>Ticker lookup</div><div class=bd><div class=err style="display:none">Nothing found</div><div><input name=a g="Ticker lookup"><a class=go href=#>Go</a></div><div class=ft><a href=/all>All symbols</a></div></div></div>
    <div class=box><div class=hd>Fund name</div><div class=bd><div><input name=b g="Fund name"><a class=go href=#>Go</a></div></div></div></form>""",
    """<form><table><tr><td colspan=3>Enter the citation:<tr><td><input name=a g=Volume><td><input name=b g=Reporter><td><input name=c g=Page><tr><td><small>Volume</small><td><small>Reporter</small><td><small>Page</small><tr><td colspan=3>Or the parties:<tr><td><input name=d g="Or the parties"><td>v.<td><input name=e g="Or the parties|v."></table></form>""",
    """<form><h3>1. Where</h3><p>Town, county or postcode</p><input name=a g="Town, county or postcode|1. Where"><h3>2. What</h3><p>Trade or company name</p><input name=b g="Trade or company name|2. What"><p>Not sure? <a href=/az>Browse the A-Z</a></p></form>""",
    """<form><table><tr><td>Inventor<td>surname<td><input name=a g=surname><td>forename<td><input name=b g=forename><tr><td>Class<td>main<td><input name=c g=main><td>sub<td><input name=d g=sub><tr><td>Abstract<td colspan=4><input name=e g=Abstract></table></form>""",
    """<form><dl><dt>身長</dt><dd><input name=a g=身長>cm 〜 <input name=b g=身長>cm</dd><dt>生年月日<em>*</em></dt><dd>西暦<input name=c g=生年月日>年<input name=d g=生年月日>月<input name=e g=生年月日>日生</dd><dt>お名前<br>（ふりがな）</dt><dd><span>せい</span><input name=f g=せい><span>めい</span><input name=h g=めい></dd></dl></form>""",
    """<form><div><span>Tender ID</span></div><div><span>Buyer</span></div><div><input name=a g="Tender ID"></div><div><input name=b g=Buyer></div></form>""",
    """<form><table><tr><td>Search the catalogue for<tr><td><textarea name=z g="Search the catalogue for"></textarea><tr><td>Return at most <input name=a g="Return at most"> records, starting at record <input name=b g="records, starting at record|starting at record"></table></form>""",
    """<form><div class=RadAjaxPanel><div class=rowA><div class=c1><span>Hearing date</span><span class=star>*</span>:</div><div class=c2><div class=picker><input name=h style="visibility:hidden"><table><tr><td><input name=h$dateInput g="Hearing date"><td><a href=# title=Open>Open the calendar popup.</a></table></div></div></div>
    <div class=rowA><div class=c1><span>Courtroom</span>:</div><div class=c2><div class=combo><table><tr><td><input name=r value="-- All --" g=Courtroom><td><a>select</a></table><div style="display:none"><ul><li>1A<li>2B</ul></div></div></div></div>
    <div class=rowA><div class=c1><span>Officer</span>:</div><div class=c2><div class=combo><table><tr><td><input name=o value="Type a name" g=Officer><td><a>select</a></table></div></div></div></div></form>""",
    """<form><b>Annuaire</b><br>Qui, quoi ?<br><input name=a g="Qui, quoi"><br><font size=1>ex : boulangerie, Dupont</font><br>Où ?<br><input name=b g="Où"><br><font size=1>ex : Lyon, 69003</font></form>""",
]
