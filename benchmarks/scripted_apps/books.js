// A made-up catalogue, the same on every run.
const pick = (list, n) => list[n % list.length];
const KINDS = "Amber Broken Crimson Distant Hollow Quiet Silver Winter Little Northern Last".split(" ");
const THINGS = "Garden Lantern Harbor Orchard Letters Mountain Café River Engine Atlas Island Bridge Clock".split(" ");
const ENDS = ["", " of the North", " & Other Stories", ": A Memoir", " in the Rain", "", " Revisited"];
const NAMES = "Ada Whitfield,Bruno Okafor,Chloé Marsh,Dmitri Vance,Elif O'Neill,Farid Lund,Greta Sato".split(",");
const SUBJECTS = ["Fiction", "History", "Poetry", "Science", "Travel"];

module.exports = Array.from({ length: 286 }, (_, n) => {
  const title = `${n % 3 ? "" : "The "}${pick(KINDS, n)} ${pick(THINGS, n)}${pick(ENDS, n)}`;
  const year = 1950 + ((n * 37) % 70);
  return {
    id: 101 + n * 3,
    title,
    slug: title.toLowerCase().replace(/[^a-z]+/g, "-"),
    author: pick(NAMES, n * 5 + (n >> 3)),
    subject: pick(SUBJECTS, n * 3 + (n >> 2)),
    year,
    published: `${year}-${String(1 + (n % 12)).padStart(2, "0")}-${10 + (n % 18)}`,
    price: n % 17 === 5 ? null : ((n * 7919) % 140000) / 100 + 4,
    inStock: n % 4 !== 1,
  };
});
