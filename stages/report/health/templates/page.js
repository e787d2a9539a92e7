// Filters the lists and folds the long ones. Without it, the page shows every test.
const [search, input, select, output] = ["search", "input", "select", "output"].map((tag) =>
  document.querySelector(tag),
);
// A report may name a test by its module, as `tests.test_cart`, where its runner prints a path.
const comparable = (text) => text.toLowerCase().replace(/[/\\]/g, ".");
const wordsIn = (text) =>
  comparable(text).replace(/\.py::/g, " ").split(/\s+[>›]\s+|::|\s+/).filter(Boolean);

const lists = [...document.querySelectorAll(".list")].map((element) => {
  const heading = element.querySelector("h3")?.textContent ?? "";
  const tests = [...element.querySelectorAll(".test")].map((row) => ({
    row,
    owners: (row.dataset.owners || "-").split(" "),
    text: comparable(`${heading} ${row.dataset.id} ${row.textContent}`),
  }));
  return { element, tests, found: tests, button: element.querySelector("button"), isFolded: true };
});

function update() {
  const words = wordsIn(input.value);
  const isFiltered = Boolean(words.length || select.value);
  const matches = ({ owners, text }) =>
    (!select.value || owners.includes(select.value)) && words.every((word) => text.includes(word));
  const showCount = (element, tests) => {
    const counter = element.querySelector(":scope > header .matching");
    if (counter) counter.textContent = isFiltered ? `${tests.length.toLocaleString("en")} of ` : "";
  };
  for (const list of lists) {
    const { element, tests, button, isFolded } = list;
    const found = (list.found = tests.filter(matches));
    const first = isFiltered ? 25 : Number(button.dataset.first);
    const shown = new Set(isFolded ? found.slice(0, first) : found);
    for (const test of tests) test.row.hidden = !shown.has(test);
    element.hidden = !found.length && !element.querySelector(".left-out");
    button.hidden = found.length <= first;
    button.textContent = isFolded ? `Show ${found.length - first} more` : "Show fewer";
    showCount(element, found);
  }
  const foundIn = (part) => lists.flatMap((list) => (part.contains(list.element) ? list.found : []));
  for (const section of document.querySelectorAll("section")) {
    section.querySelector(".none").hidden = Boolean(section.querySelector(".list:not([hidden])"));
    if (section.querySelector(".list")) showCount(section, foundIn(section));
  }
  const ids = new Set(foundIn(document).map((test) => test.row.dataset.id));
  output.value = isFiltered ? `${ids.size} found` : "";
}

// The filter stands after the `#`, which no server sees, so that a signed address stays valid.
function writeAddress() {
  const chosen = Object.entries({ q: input.value, owner: select.value }).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
}

function readAddress() {
  const chosen = new URLSearchParams(location.hash.slice(1));
  const owner = chosen.get("owner") ?? "";
  // A bookmark's owner may have no troubled test today, and must not then see everyone's.
  if (![...select.options].some(({ value }) => value === owner)) select.add(new Option(owner, owner));
  select.hidden &&= !owner;
  [input.value, select.value] = [chosen.get("q") ?? "", owner];
  update();
}

for (const list of lists) {
  list.button.addEventListener("click", () => {
    const firstHidden = list.found.find((test) => test.row.hidden);
    list.isFolded = !list.isFolded;
    update();
    if (list.isFolded) list.button.scrollIntoView({ block: "nearest" });
    else firstHidden.row.querySelector("summary").focus();
  });
}
search.addEventListener("input", () => {
  update();
  writeAddress();
});
addEventListener("hashchange", () => {
  const isJumpToList = Boolean(document.getElementById(location.hash.slice(1)));
  if (isJumpToList && (input.value || select.value)) writeAddress();
  else readAddress();
});
search.hidden = !lists.length;
readAddress();
