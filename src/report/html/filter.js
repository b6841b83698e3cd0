// Adds the text filter, opens the folded part that a link leads to, and lets Back return. The page is complete without it.
{
  const input = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
  const [search, nothing, everything, field] = ["#search", "#nothing", "#everything", "#search input"].map(input);
  const items = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".item"))];
  /** @type {[string, string][]} Longest first, since "proved" is a part of "not proved". */
  const verdicts = Object.entries(JSON.parse(field.dataset.verdicts ?? "{}"));
  verdicts.sort(([one], [other]) => other.length - one.length);
  /** @type {string[]} */
  let texts = [];

  const translate = () => {
    const [lang, other] = input("#ru").checked ? ["ru", "en"] : ["en", "ru"];
    document.documentElement.lang = lang;
    document.title = input("title").dataset[lang] ?? document.title;
    texts = items.map((item) => {
      const copy = /** @type {HTMLElement} */ (item.cloneNode(true));
      for (const hidden of copy.querySelectorAll(`[lang="${other}"]`)) hidden.remove();
      return `${copy.textContent} ${item.dataset.module ?? ""}`.toLowerCase();
    });
  };

  const filter = () => {
    const query = ` ${field.value.toLowerCase().trim().replace(/\s+/g, " ")} `;
    const [phrase, selector] = verdicts.find(([phrase]) => query.includes(` ${phrase} `)) ?? ["", "*"];
    const words = query.replace(` ${phrase} `, " ").split(" ");
    const isSearching = query.trim() !== "";
    const isNarrowed = isSearching || !everything.checked;
    document.body.classList.toggle("searching", isSearching);
    items.forEach((item, at) => {
      // A name may hold the word of a verdict.
      const isNamed = words.some(Boolean) && texts[at].includes(`«${query.trim()}»`);
      item.hidden = !isNamed && !(item.matches(selector) && words.every((word) => texts[at].includes(word)));
      if (isNarrowed && !item.hidden) item.closest("details")?.setAttribute("open", "");
    });
    nothing.hidden = !isNarrowed || items.some((item) => item.checkVisibility());
  };

  /** @param {string} id */
  const reveal = (id) => {
    const target = document.getElementById(id);
    if (!target) return;
    target.closest("details")?.setAttribute("open", "");
    if (!target.checkVisibility()) {
      field.value = "";
      everything.checked = true;
      filter();
    }
    target.scrollIntoView();
  };

  const restore = () => {
    /** @type {{ query: string, tile: string, from?: string } | null} */
    const left = history.state;
    if (left) {
      field.value = left.query;
      input(`#${left.tile}`).checked = true;
      filter();
    }
    reveal(left?.from ?? location.hash.slice(1));
  };

  search.hidden = false;
  document.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.name === "language") translate();
    filter();
  });
  document.addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a") : null;
    if (!link) return;
    const left = { query: field.value, tile: input("[name=show]:checked").id, from: link.closest("[id]")?.id };
    history.replaceState(left, "");
    reveal(link.getAttribute("href")?.slice(1) ?? "");
  });
  addEventListener("popstate", restore);
  translate();
  restore();
}
