"""MechanicalSoup scrapers, each written for one site: python scrapers.py NAME URL QUERY"""

import json
import sys

import mechanicalsoup


def namazu(url, query):
    browser = mechanicalsoup.StatefulBrowser()
    browser.open(url)
    browser.select_form()["query"] = query
    browser.submit_selected()
    number = 1
    while True:
        for term in browser.page.select("dl > dt"):
            link = term.find("a")
            details = [
                dd.get_text(" ", strip=True) for dd in term.find_next_siblings("dd", limit=4)
            ]
            yield {
                "title": link.get_text(),
                "url": browser.absolute_url(link["href"]),
                "dd": details,
            }
        number += 1
        if not (link := browser.page.find("a", string=f"[{number}]")):
            return
        browser.follow_link(link)


def datasette(url, query):
    browser = mechanicalsoup.StatefulBrowser()
    browser.open(url)
    browser.select_form("form.filters")["_search"] = query
    browser.submit_selected()
    while True:
        for row in browser.page.select("table.rows-and-columns tbody tr"):
            fields = {
                td["class"][0].removeprefix("col-"): td.get_text() for td in row.find_all("td")
            }
            yield fields | {"url": browser.absolute_url(row.find("a")["href"])}
        if not (link := browser.page.find("a", string="Next page")):
            return
        browser.follow_link(link)


def made_up_shop(url, query):
    browser = mechanicalsoup.StatefulBrowser()
    browser.open(url)
    browser.select_form()["q"] = query
    browser.submit_selected()
    while True:
        for card in browser.page.select("div.hit"):
            fields = {p["class"][0]: p.get_text() for p in card.find_all("p")}
            yield fields | {"title": card.a.get_text(), "url": browser.absolute_url(card.a["href"])}
        if not (link := browser.page.find("a", string="Next page")):
            return
        browser.follow_link(link)


if __name__ == "__main__":
    for record in globals()[sys.argv[1]](*sys.argv[2:]):
        print(json.dumps(record))
