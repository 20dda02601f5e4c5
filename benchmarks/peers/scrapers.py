"""MechanicalSoup scrapers, each written for one site: python scrapers.py NAME URL QUERY"""

import json
import re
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


def roundup(url, query):
    browser = mechanicalsoup.StatefulBrowser()
    browser.open(url)
    browser.select_form("form[name=itemSynopsis]")["@search_text"] = query
    browser.submit_selected()
    while True:
        for row in browser.page.select("table.list tr"):
            if cells := [td.get_text(strip=True) for td in row.find_all("td")]:
                fields = dict(zip(("id", "activity", "title", "status"), cells, strict=True))
                yield fields | {"url": browser.absolute_url(row.a["href"])}
        if not (link := browser.page.find("a", string="next >>")):
            return
        browser.follow_link(link)


def tables2(url, query):
    browser = mechanicalsoup.StatefulBrowser()
    browser.open(url)
    browser.select_form()["title"] = query
    browser.submit_selected()
    names = [th.get_text(strip=True).lower() for th in browser.page.select("thead th")]
    while True:
        for row in browser.page.select("tbody tr"):
            cells = (td.get_text() for td in row.find_all("td"))
            yield dict(zip(names, cells, strict=True)) | {
                "url": browser.absolute_url(row.a["href"])
            }
        if not (link := browser.page.select_one("li.next a")):
            return
        browser.follow_link(link)


def oscar(url, query):
    browser = mechanicalsoup.StatefulBrowser()
    browser.open(url)
    browser.select_form("form[action='/search/']")["q"] = query
    browser.submit_selected()
    while True:
        for card in browser.page.select("article.product_pod"):
            yield {
                "title": card.h3.a["title"],
                "url": browser.absolute_url(card.h3.a["href"]),
                "image": browser.absolute_url(card.img["src"]),
                "offer": [p.get_text(strip=True) for p in card.select("div.product_price p")],
            }
        if not (link := browser.page.find("a", class_="page-link", string=re.compile("next"))):
            return
        browser.follow_link(link)


def phpliteadmin(url, query):
    browser = mechanicalsoup.StatefulBrowser()
    browser.open(url)
    browser.select_form("form[action*=table_search]")["field_1_value"] = query
    browser.submit_selected()
    while True:
        for row in browser.page.select("table.viewTable tr")[1:]:
            cells = [td.get_text() for td in row.find_all("td")[4:]]
            yield {"title": cells[0], "cells": cells}
        if not (arrow := browser.page.find("input", value="→")):
            return
        browser.select_form(arrow.find_parent("form"))
        browser.submit_selected()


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
