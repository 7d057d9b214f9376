// Marks the links to history, drafts and amended records that only the site's generator makes.
(() => {
  "use strict";

  const SITE = new URL("..", document.currentScript.src).href;
  const PASSAGE = "p, li, tr, dd";
  const OUR_OWN = '[class*="sayso-"]';

  /** Returns the page that a URL leads to, the same with and without directory URLs, or null if it leaves the site. */
  function pageAt(url) {
    if (!url.startsWith?.(SITE)) return null; // the address of a link in an SVG is no string
    const [path] = url.slice(SITE.length).split(/[?#]/);
    try {
      return decodeURIComponent(path).replace(/(^|\/)index\.html$|\.html$|\/$/, "");
    } catch {
      return null;
    }
  }

  function markOf(link) {
    return window.saysoMarks.get(pageAt(link.href));
  }

  function span(className, ...children) {
    const made = Object.assign(document.createElement("span"), { className });
    made.append(...children);
    return made;
  }

  /** Marks each document once in a passage, as the build has done with all but the links of snippets. */
  function markText() {
    const pagesByPassage = new Map();
    for (const link of document.querySelectorAll(':is(article, [role="main"]) a[href]')) {
      const page = pageAt(link.href);
      const mark = markOf(link);
      if (!mark || page === pageAt(location.href) || link.closest(`nav, ${OUR_OWN}`)) continue;
      const passage = link.closest(PASSAGE) ?? link;
      const seen = pagesByPassage.get(passage) ?? new Set();
      const isMarked = link.querySelector(".sayso-mark") || link.nextElementSibling?.matches(".sayso-mark");
      if (!isMarked && !seen.has(page)) {
        link.append(" ", span(`sayso-mark sayso-${mark.toLowerCase()}`, span("", "("), mark, span("", ")")));
      }
      pagesByPassage.set(passage, seen.add(page));
    }
  }

  /** Puts the mark before a link's title, unless the link shows it already. The search reuses a link for other hits. */
  function markTitle(link, title) {
    title.querySelector(".sayso-late-mark")?.remove();
    const mark = markOf(link);
    if (mark && !link.textContent.includes(`[${mark}]`)) title.prepend(span("sayso-late-mark", `[${mark}] `));
  }

  function markPreviousAndNext() {
    for (const link of document.querySelectorAll(".md-footer__link")) {
      if (!markOf(link)) continue;
      markTitle(link, link.querySelector(".md-ellipsis") ?? link);
      link.removeAttribute("aria-label"); // it has the title without the mark
    }
  }

  function markHits(search, observer) {
    for (const hit of search.querySelectorAll("a[href]")) markTitle(hit, hit.querySelector("h1, h2") ?? hit);
    observer.takeRecords(); // or our own changes would call us again
  }

  /** Keeps the hits marked. Zensical adds its search to the body at some time, in a shadow tree. */
  function watchSearch() {
    const hits = new MutationObserver(watchShadowTrees);
    function watchShadowTrees() {
      for (const { shadowRoot } of document.body.children) {
        if (!shadowRoot) continue;
        hits.observe(shadowRoot, { subtree: true, childList: true, characterData: true, attributeFilter: ["href"] });
        markHits(shadowRoot, hits);
      }
    }
    new MutationObserver(watchShadowTrees).observe(document.body, { childList: true });
    watchShadowTrees();
  }

  markText();
  markPreviousAndNext();
  // Instant navigation runs this script again on each page, and keeps the search.
  if (!window.saysoWatchesSearch) watchSearch();
  window.saysoWatchesSearch = true;
})();
