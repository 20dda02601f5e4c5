"""Fetching: politely, within limits, and only where the user meant to go.

A *network* is what a program's searches share. An *access* is how one job may use it. A *session*
is one visit, with cookies of its own. In the order in which a request passes:

    access, settings   the user's options; those of them that are saved with a site
    network            owns the pace, the copies of robots.txt and the open connections
    visitor, browser/  submit a form and turn pages, by plain requests or in Chromium
    session            follows redirects, tries again, and adds the headers of
      referrer, cookies and credentials
    guard, robots      may this address be fetched?
    pace               when?
    transport          one exchange through libcurl, with proxies and trust for its set-up,
      and failures to say why it failed
    response, headers  the answer
    obstacles, news    is the answer a challenge, a login or an error in place of the page?

`address` reads URLs, and `loop` runs all this from plain code.
"""
