// {{ signature }}
// Filters search.html. It fetches nothing, and puts only text into the page.
"use strict";
{
  const MOST = 100, BEFORE = 60, LENGTH = 240;
  const form = document.querySelector("form[role=search]");
  const status = form.querySelector("[role=status]");
  const sections = [...document.querySelectorAll("[data-searched]")];

  // Case, accents and curly quotes are ignored. Each character keeps its place.
  const folded = text => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(
    /[A-Z\u00c0-\u1fff]/g, letter => letter.normalize("NFD")[0].toLowerCase()[0]);
  const flat = node => node.textContent.normalize().replace(/\s+/g, " ").trim();
  const entries = [...document.querySelectorAll("[data-searched] article")].map(article => {
    const body = article.querySelector("p"), text = flat(body);
    return { article, body, text, heading: folded(flat(article.querySelector("h3"))), words: folded(text) };
  });

  // Words in quotes are one term, and P4 is proposal 4.
  const termsOf = query => [...folded(query.normalize()).matchAll(/"([^"]+)"|[^\s"]+/g)].map(found => {
    const term = (found[1] ?? found[0]).replace(/^p(\d+)$/, "proposal $1");
    const escaped = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return (/^\d/.test(term) ? "(?<!\\d)" : "") + escaped + (/\d$/.test(term) ? "(?!\\d)" : "");
  });

  function excerpt({ text, words }, any) {
    const first = words.search(any);
    const start = first > BEFORE ? words.lastIndexOf(" ", first - BEFORE) + 1 : 0;
    const space = words.indexOf(" ", Math.max(start + LENGTH, first));
    const end = space < 0 ? text.length : space, pieces = [start ? "… " : ""];
    let at = start;
    for (const found of words.slice(start, end).matchAll(any)) {
      const mark = document.createElement("mark"), from = start + found.index;
      pieces.push(text.slice(at, from), mark);
      mark.textContent = text.slice(from, at = from + found[0].length);
    }
    return [...pieces, text.slice(at, end), end < text.length ? " …" : ""];
  }

  function search() {
    const terms = termsOf(form.q.value), each = terms.map(term => new RegExp(term));
    const has = (...texts) => each.every(term => texts.some(text => term.test(text)));
    const found = terms.length ? entries.filter(entry => has(entry.heading, entry.words)) : [];
    // A match in the heading comes first.
    found.sort((one, other) => has(other.heading) - has(one.heading));
    for (const entry of entries) entry.article.hidden = true;
    for (const entry of found.slice(0, MOST)) {
      entry.body.replaceChildren(...excerpt(entry, new RegExp(terms.join("|"), "g")));
      entry.article.hidden = false;
      entry.article.parentNode.append(entry.article);
    }
    for (const section of sections) section.hidden = !section.querySelector("article:not([hidden])");
    const said = status.dataset, cut = found.length > MOST ? ` ${said.shown} ${MOST}.` : "";
    status.textContent = found.length ? `${said.found} ${found.length}.${cut}` : terms.length ? said.none : "";
  }

  form.q.value = new URLSearchParams(location.search).get("q") ?? form.q.value;
  form.addEventListener("input", search);
  form.hidden = false;
  document.getElementById("by-hand").hidden = true;
  search();
}
