"""What the scripts of common frameworks send, and what they do with the reply.

Each is a published protocol, so its request is built from the page without running its script.

    webforms     ASP.NET: postbacks, and the partial updates of an UpdatePanel
    faces        JSF: command links, and the standard partial request and reply
    primefaces   its requests, its paginator, and the handlers in its widgets' settings
    richfaces    its requests (3 and 4), its data scroller, and the reply of version 3
    htmx         the hx-* attributes, and swapping the reply in
    turbo        frames and streams
    handlers     which of these, or which small script, answers a click
    replies      the page as it stands once a reply has been put into it
"""
