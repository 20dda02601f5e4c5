"""The request behind a scripted site's search, learned once in a browser and then sent without one.

An *endpoint* is that request with holes in it, and the way to read its reply. A *watch* is one
search made in the browser, with all that the page fetched and showed. Nothing here fetches.

    endpoint    what is saved in the site file

To use one (`searching/one_site/by_endpoint` sends it):

    filling     the request for a query and a page
    tokens      where the values that must not be saved are fetched from
    replies     the records in a reply, or the error that the site has changed
    rare_items  an item of a kind that the page was never seen to show
    matching    the page's own filter, for a site that loads all its data

To learn one (`sites/endpoint` leads, and `sites/watching` drives the browser):

    draft       what is known so far
    watches     which reply, and which list in it, a page showed
    holes       where the query, the fields, the tokens and the page go in the request
    fitting     the template that turns an item into each column's text
    turns       how it turns pages, and how a reply tells the last
    filters     which queries tell one way of matching from another
"""
