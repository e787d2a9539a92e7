// Filters the lists and folds the long ones. Without it, the page shows every test.
const [search, input, select, output] = ["search", "input", "select", "output"].map((tag) =>
  document.querySelector(tag),
);
const lists = [...document.querySelectorAll(".list")].map((element) => {
  const heading = element.querySelector("h3")?.textContent ?? "";
  const tests = [...element.querySelectorAll(".test")].map((row) => ({
    row,
    owners: (row.dataset.owners || "-").split(" "),
    text: `${heading} ${row.dataset.id} ${row.textContent}`.toLowerCase(),
  }));
  return { element, tests, button: element.querySelector("button"), isFolded: true };
});

function update() {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = Boolean(words.length || select.value);
  const matches = ({ owners, text }) =>
    (!select.value || owners.includes(select.value)) && words.every((word) => text.includes(word));
  const ids = new Set();
  for (const { element, tests, button, isFolded } of lists) {
    const found = tests.filter(matches);
    const first = isFiltered ? 25 : Number(button.dataset.first);
    const shown = new Set(isFolded ? found.slice(0, first) : found);
    for (const test of tests) test.row.hidden = !shown.has(test);
    for (const test of found) ids.add(test.row.dataset.id);
    element.hidden = !found.length && !element.querySelector(".left-out");
    button.hidden = found.length <= first;
    button.textContent = isFolded ? `Show ${found.length - first} more` : "Show fewer";
  }
  for (const section of document.querySelectorAll("section")) {
    section.querySelector(".none").hidden = Boolean(section.querySelector(".list:not([hidden])"));
  }
  output.value = isFiltered ? `${ids.size} found` : "";
}

for (const list of lists) {
  list.button.addEventListener("click", () => {
    list.isFolded = !list.isFolded;
    update();
    if (list.isFolded) list.button.scrollIntoView({ block: "nearest" });
  });
}
search.addEventListener("input", update);
search.hidden = !lists.length;
update();
