// Adds the text filter, and opens the folded part that a link leads to. The page is complete without it.
{
  const search = /** @type {HTMLElement} */ (document.getElementById("search"));
  const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
  const everything = /** @type {HTMLInputElement} */ (document.getElementById("everything"));
  const field = /** @type {HTMLInputElement} */ (search.querySelector("input"));
  const items = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".item"))];
  const texts = items.map((item) => item.textContent.toLowerCase());

  const filter = () => {
    const words = field.value.toLowerCase().split(/\s+/).filter(Boolean);
    const isNarrowed = words.length > 0 || !everything.checked;
    document.body.classList.toggle("searching", words.length > 0);
    items.forEach((item, at) => {
      item.hidden = !words.every((word) => texts[at].includes(word));
      if (isNarrowed && !item.hidden) item.closest("details")?.setAttribute("open", "");
    });
    nothing.hidden = !isNarrowed || items.some((item) => item.checkVisibility());
  };

  /** @param {string} hash */
  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;
    target.closest("details")?.setAttribute("open", "");
    if (!target.checkVisibility()) {
      field.value = "";
      everything.checked = true;
      filter();
    }
    target.scrollIntoView();
  };

  search.hidden = false;
  document.querySelector("main")?.addEventListener("input", filter);
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element) reveal(target.closest("a")?.getAttribute("href") ?? "");
  });
  reveal(location.hash);
}
