"""Fetching with Chromium, for forms and results that exist only after scripts have run.

A *tab* shows one page at a time. In the order in which a search passes:

    visitor            fills in the form, presses its button and turns the pages
    openers            the button that unfolds a hidden search box
    tab                goes somewhere or does something (act.js), and reads the page (snapshot.js)
    settle, previews   waits until the page is at rest (watch.js), or takes the part that is ready
    relay, wire        answers each of the page's requests through the session, in DevTools' terms
    launch, chromium   the one Chromium of the process, and where it is installed
"""
