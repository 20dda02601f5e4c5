// Serves each page of pages/ on a port of its own, with the back end that it needs.
// Prints {name: url}, and ends when its standard input does. NODE_PATH has the libraries.
const crypto = require("crypto");
const fs = require("fs");
const express = require("express");
const books = require("./books");

const matching = (words = "") =>
  books.filter((b) => `${b.title} ${b.author}`.toLowerCase().includes(words.trim().toLowerCase()));
const escaped = (text) => String(text).replace(/[&<"]/g, (c) => `&#${c.charCodeAt(0)};`);
const rest = (app) => app.use("/api", require("json-server").router({ books }));
const file = (app) => app.get("/books.json", (_, res) => res.json(books));

// A token that is tied to the visitor's session cookie, as most frameworks have.
const tokenOf = (req) =>
  crypto.createHash("sha1").update(/sid=(\w+)/.exec(req.headers.cookie)?.[1] ?? "").digest("hex");
const needsToken = (given) => (req, res, next) =>
  /sid=/.test(req.headers.cookie) && given(req) === tokenOf(req) ? next() : res.sendStatus(403);

const BACK_ENDS = {
  vue: rest,
  gridjs: rest,
  react: (app) => app.use("/graphql", require("json-graphql-server/node").default({ books })),
  angularjs: file,
  fuse: file,
  listjs: () => {},
  datatables: (app) =>
    app.post("/rows", needsToken((req) => req.get("X-CSRF-Token")), (req, res) => {
      const { draw, start, length, search } = req.body;
      const found = matching(search.value);
      const data = found.slice(+start, +start + +length).map((b) => [
        `<a href="/book/${b.id}">${escaped(b.title)}</a>`, b.author, b.published, b.price,
      ]);
      res.json({ draw: +draw, recordsTotal: books.length, recordsFiltered: found.length, data });
    }),
  htmx: (app) =>
    app.post("/search", needsToken((req) => req.body.token), (req, res) => {
      const page = +(req.query.page ?? 1);
      const found = matching(req.body.q);
      const rows = found.slice(page * 10 - 10, page * 10).map(
        (b) => `<tr><td><a href="/book/${b.id}">${escaped(b.title)}</a><td>${b.author}<td>${b.year}`,
      );
      const more = `<tr id="more"><td colspan="3"><button hx-post="/search?page=${page + 1}"
        hx-include="input" hx-target="#more" hx-swap="outerHTML">Load more</button>`;
      res.send((rows.join("") || '<tr><td colspan="3">No results found.') + (page * 10 < found.length ? more : ""));
    }),
  instantsearch: (app) => {
    const index = require("itemsjs")(books, { searchableFields: ["title", "author"] });
    app.post("/1/indexes/:any/queries", express.text({ type: "*/*" }), (req, res) => {
      if (req.query["x-algolia-api-key"] !== "6be0576ff61c053d5f9a3225e2a90f76") return res.sendStatus(403);
      const results = JSON.parse(req.rawBody).requests.map(({ params }) => {
        const asked = new URLSearchParams(params);
        const page = +(asked.get("page") ?? 0);
        const query = asked.get("query") ?? "";
        const { data, pagination } = index.search({ query, page: page + 1, per_page: 12 });
        const hits = data.items.map((b) => ({
          ...b, objectID: String(b.id), _highlightResult: { title: { value: b.title } },
        }));
        return { hits, nbHits: pagination.total, page, nbPages: Math.ceil(pagination.total / 12), hitsPerPage: 12, query };
      });
      res.json({ results });
    });
  },
  "bootstrap-table": (app) =>
    app.get("/data", (req, res) => {
      const found = matching(req.query.search);
      const rows = found.slice(+req.query.offset, +req.query.offset + +req.query.limit);
      res.json({ total: found.length, totalNotFiltered: books.length, rows });
    }),
  tabulator: (app) =>
    app.post("/data", (req, res) => {
      const { page, size, filter } = req.body;
      const found = matching(filter[0]?.value);
      res.json({ last_page: Math.ceil(found.length / size), data: found.slice((page - 1) * size, page * size) });
    }),
  alpine: (app) => {
    app.get("/csrf-cookie", (req, res) => res.cookie("XSRF-TOKEN", tokenOf(req)).sendStatus(204));
    app.get("/find/:words", needsToken((req) => req.get("X-XSRF-TOKEN")), (req, res) => {
      const start = req.query.cursor ? +atob(req.query.cursor).slice(7) : 0;
      const found = matching(req.params.words);
      const data = found.slice(start, start + 15).map(({ id, slug, title, author, price, published }) => ({
        id, slug, attributes: { title, authors: [{ name: author }], cents: price && Math.round(price * 100), published },
      }));
      res.json({ data, meta: { next_cursor: start + 15 < found.length ? btoa(`offset:${start + 15}`) : null } });
    });
  },
};

const ROWS = books
  .map((b) => `<li><a class="title" href="/book/${b.id}">${escaped(b.title)}</a>
    <span class="author">${b.author}</span> <span class="year">${b.year}</span></li>`)
  .join("\n");

async function start(name) {
  const app = require("json-server").create(); // Express 4, which its router needs.
  const verify = (req, _, body) => (req.rawBody = body.toString());
  app.use(express.json(), express.urlencoded({ extended: true, verify }));
  app.use("/lib", express.static(process.env.NODE_PATH));
  app.get("/", (req, res) => {
    const sid = crypto.randomBytes(12).toString("hex");
    const page = fs.readFileSync(`${__dirname}/pages/${name}.html`, "utf8");
    if (page.includes("$TOKEN") || name === "alpine") res.cookie("sid", sid, { httpOnly: true });
    const token = tokenOf({ headers: { cookie: `sid=${sid}` } });
    const head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Library</title><h1>Library</h1>';
    res.send(head + page.replace("$TOKEN", token).replace("$ROWS", ROWS));
  });
  BACK_ENDS[name](app);
  return new Promise((ready) => {
    const server = app.listen(0, "127.0.0.1", () => ready([name, `http://127.0.0.1:${server.address().port}/`]));
  });
}

Promise.all(Object.keys(BACK_ENDS).map(start)).then((urls) => console.log(JSON.stringify(Object.fromEntries(urls))));
process.stdin.on("end", () => process.exit()).resume();
