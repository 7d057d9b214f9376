// Lets a reader filter and sort the tables of Sayso's overviews. They are complete without it.
(() => {
  "use strict";

  const LEAST_ROWS_TO_FILTER = 8;
  const LEAST_ROWS_TO_SORT = 3;
  const NEXT_ORDER = { none: "ascending", ascending: "descending", descending: "none" };
  // With `numeric`, 9 comes before 10. That also orders dates, which are written year first.
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  /** Returns the text without its case and its accents. */
  function folded(text) {
    return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  }

  function sortKey(cell) {
    const given = cell.querySelector("[data-sayso-sort]");
    const text = given ? given.dataset.saysoSort : cell.textContent.trim();
    return /^[\d,]+$/.test(text) ? text.replaceAll(",", "") : text;
  }

  /** Returns the rows in the order of a column. Empty cells come last, whichever way it runs. */
  function sorted(rows, column, order) {
    if (order === "none") return rows;
    const direction = order === "ascending" ? 1 : -1;
    const keys = new Map(rows.map((row) => [row, sortKey(row.cells[column])]));
    const filled = rows.filter((row) => keys.get(row));
    const empty = rows.filter((row) => !keys.get(row));
    filled.sort((one, other) => direction * collator.compare(keys.get(one), keys.get(other)));
    return [...filled, ...empty];
  }

  function makeSortable({ box, headers, rows }) {
    box.classList.add("sayso-sortable");
    headers.forEach((header, column) => {
      const button = element("button", { type: "button" }, ...header.childNodes);
      header.append(button);
      button.addEventListener("click", () => {
        const order = NEXT_ORDER[header.getAttribute("aria-sort") ?? "none"];
        for (const other of headers) other.removeAttribute("aria-sort");
        if (order !== "none") header.setAttribute("aria-sort", order);
        rows[0].parentElement.append(...sorted(rows, column, order));
      });
    });
  }

  /** Prepares a table for a narrow screen, where the stylesheet stacks its cells and a browser may drop their roles. */
  function makeStackable({ box, headers, rows }) {
    box.classList.add("sayso-stackable");
    box.querySelector("table").setAttribute("role", "table");
    for (const row of box.querySelectorAll("tr")) row.setAttribute("role", "row");
    for (const header of headers) header.setAttribute("role", "columnheader");
    const labels = headers.map((header) => header.textContent);
    for (const row of rows) {
      labels.forEach((label, column) => {
        row.cells[column].setAttribute("role", "cell");
        row.cells[column].dataset.label = label;
      });
    }
  }

  /** Returns a table with the heading and the lines that introduce it, if it has a heading of its own. */
  function sectionOf(box) {
    const parts = [box];
    for (let part = box.previousElementSibling; part; part = part.previousElementSibling) {
      if (part.matches("h1, .sayso-table")) break;
      parts.unshift(part);
      if (part.matches("h2")) return parts;
    }
    return [box];
  }

  function readTable(box) {
    return {
      box,
      section: sectionOf(box),
      headers: [...box.querySelectorAll("thead th")],
      rows: [...box.querySelectorAll("tbody tr")],
      isSummary: box.classList.contains("sayso-summary"),
    };
  }

  /** Shows the rows that have all the words, in themselves or in their heading, and returns how many do. */
  function showMatches({ section, rows }, words) {
    const heading = section.length > 1 ? section[0].textContent : "";
    let shown = 0;
    for (const row of rows) {
      const text = folded([heading, ...Array.from(row.cells, (cell) => cell.textContent)].join(" "));
      row.hidden = !words.every((word) => text.includes(word));
      if (!row.hidden) shown += 1;
    }
    for (const part of section) part.classList.toggle("sayso-filtered-out", shown === 0);
    return shown;
  }

  /** Puts one filter for all of a page's tables above the first. */
  function addFilter(tables) {
    const listings = tables.filter((table) => !table.isSummary);
    const total = listings.reduce((sum, table) => sum + table.rows.length, 0);
    if (total < LEAST_ROWS_TO_FILTER) return;

    const input = element("input", { type: "search", autocomplete: "off", spellcheck: false });
    const count = element("span", {}, `${total.toLocaleString("en")} rows`);
    count.setAttribute("role", "status");
    input.addEventListener("input", () => {
      const words = folded(input.value).split(/\s+/).filter(Boolean);
      let shown = 0;
      for (const table of tables) {
        const matches = showMatches(table, words);
        if (!table.isSummary) shown += matches;
      }
      const share = words.length ? `${shown.toLocaleString("en")} of ` : "";
      count.textContent = `${share}${total.toLocaleString("en")} rows`;
    });
    const label = element("label", {}, "Filter", input);
    tables[0].section[0].before(element("div", { className: "sayso-filter" }, label, count));
  }

  // Material's instant navigation runs this script again on each page that includes it.
  const tables = Array.from(document.querySelectorAll(".sayso-table:not(.sayso-stackable)"), readTable);
  for (const table of tables) {
    makeStackable(table);
    if (table.rows.length >= LEAST_ROWS_TO_SORT) makeSortable(table);
  }
  addFilter(tables);
})();
