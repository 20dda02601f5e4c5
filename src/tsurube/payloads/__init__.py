"""JSON, as sites send it: in a reply, in a file, or inside a page.

A *payload* is one decoded JSON value. An *item* is an element of its list of results, and a *leaf*
is a text, a number, a truth value or a null somewhere in it. In the order in which data passes:

    embedded    finds the payloads inside a page
    paths       names the places in a payload, such as `hits.0.author.name`
    statement   what a payload says about its list: the total, and whether more follows
    header_statement   the same, where a reply's headers say it
    outcome     what a payload says of how the search went: an error, a corrected query
    lists       picks the list of results over facets and menus
    columns     an item's leaves as named columns, with its title and its link
    templates   a column's text from an item, such as `by {{author.name}}`, in one of the `formats`
    calls       a request taken apart into a payload, and put together again
    turning     the request for the next page

Nothing here fetches. `rules.items` makes records of items, and `endpoints/` learns a site's calls.
"""
