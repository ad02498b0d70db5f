// The list of mistakes. Their text only ever becomes text nodes.
const ROWS_AT_A_TIME = 100;
const element = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const folded = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();

/** @type {string[][]} */
const mistakes = JSON.parse(element("data").textContent ?? "[]");
/** @type {string[] | undefined} */
let searched;
let found = mistakes;

function showMore() {
  const body = element("rows");
  for (const cells of found.slice(body.childElementCount, body.childElementCount + ROWS_AT_A_TIME)) {
    const row = document.createElement("tr");
    for (const textContent of cells) row.insertCell().append(Object.assign(document.createElement("bdi"), { textContent }));
    body.append(row);
  }
  element("more").hidden = body.childElementCount >= found.length;
}

function search() {
  const words = folded(element("search").value).split(/\s+/).filter(Boolean);
  const texts = words.length ? (searched ??= mistakes.map((cells) => folded(cells.join("\n")))) : [];
  found = mistakes.filter((_, place) => words.every((word) => texts[place].includes(word)));
  const [some, all] = [found, mistakes].map((rows) => rows.length.toLocaleString("en"));
  element("count").textContent = words.length ? `${some} of ${all}` : mistakes.length ? all : "none";
  element("rows").replaceChildren();
  showMore();
}

element("search").addEventListener("input", search);
element("more").addEventListener("click", showMore);
search();
