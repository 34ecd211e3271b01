import os
from pathlib import Path
from urllib.parse import urldefrag

import pytest

from tests.reports.site.browser import Browser
from tests.reports.site.games import HOSTILE, LONG_WORD

PHONE, DESKTOP = 320, 1280
LOOK = """(() => {
  document.querySelectorAll("details").forEach(each => each.open = true);
  const all = (selector, what) => [...document.querySelectorAll(selector)].map(what);
  // Ordinary words that stand on two lines.
  const brokenWords = () => {
    const found = [], nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = nodes.nextNode()); )
      for (const word of node.data.matchAll(/(?<!\\S)[A-Za-z]{2,12}(?![^\\s.,])/g)) {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) found.push(word[0]);
      }
    return found;
  };
  return {
    width: Math.max(document.documentElement.scrollWidth, innerWidth),
    links: all("[href]:not([href^=mailto]), script", each => each.href ?? each.src),
    ids: all("[id]", each => each.id),
    pictures: all("img", each => each.naturalWidth > 0),
    broken: brokenWords(),
    styled: getComputedStyle(document.body).margin === "0px",
    scripts: all("script:not([src='search.js'])", each => each).length,
    text: document.body.innerText,
  };
})()"""


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("chromium")) as running:
        yield running


@pytest.fixture
def browser(chromium):
    chromium.resize(PHONE)
    chromium.prefer("light")
    chromium.call("Emulation.setScriptExecutionDisabled", value=False)
    return chromium


@pytest.fixture(scope="module")
def axe():
    file = Path(os.environ.get("AXE_DIR") or ".axe") / "node_modules/axe-core/axe.min.js"
    if not file.is_file():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("axe-core is not installed: make test AXE=1")
    return file.read_text(encoding="utf-8")


def violations(browser, *rules):
    only = f"{{runOnly: {list(rules)}}}" if rules else "{}"
    return browser.evaluate(
        f"""axe.run({{...{only}, preload: false, resultTypes: ["violations"]}}).then(result =>
        result.violations.flatMap(rule => rule.nodes.map(node => rule.id + ": " + node.html)))"""
    )


def html_posts(table, folder):
    posts = [body for mail in table.sent if (body := mail.message.get_body(("html",)))]
    assert len(posts) > 5
    for number, post in enumerate(posts):
        file = folder / f"{number}.html"
        file.write_text(post.get_content(), encoding="utf-8-sig")
        yield file


def test_every_link_leads_somewhere_and_every_page_fits_a_phone(browser, either):
    files = {path.as_uri() for path in either.site.rglob("[!.]*") if path.is_file()}
    waiting, seen, links = [(either.site / "index.html").as_uri()], {}, set()
    while waiting:
        url = waiting.pop()
        assert url in files
        if url in seen:
            continue
        seen[url] = None
        if url.endswith(".svg"):
            browser.visit(url)
            assert browser.evaluate("document.documentElement.tagName") == "svg"
            assert browser.evaluate("document.querySelector('parsererror')") is None
        elif url.endswith(".html"):
            browser.visit(url)
            page = seen[url] = browser.evaluate(LOOK)
            assert page["width"] <= PHONE and page["broken"] == [], url
            assert page["styled"] and all(page["pictures"]) and not page["scripts"], url
            links.update(page["links"])
            waiting += [urldefrag(link).url for link in page["links"]]
    assert seen.keys() == files
    for url, fragment in map(urldefrag, links):
        assert not fragment or fragment in seen[url]["ids"]
    rules = seen[(either.site / "rules.html").as_uri()]["text"]
    assert HOSTILE in rules and LONG_WORD in rules


def test_html_posts_fit_a_phone(browser, either, tmp_path):
    for file in html_posts(either, tmp_path):
        browser.visit(file.as_uri())
        page = browser.evaluate(LOOK)
        assert page["width"] <= PHONE and not page["scripts"], page["text"]
        assert page["broken"] == []


def test_posts_can_be_read_in_a_client_with_a_dark_ground(browser, axe, either, tmp_path):
    posts = html_posts(either, tmp_path)
    coloured = [file for file in posts if "ADOPTED" in file.read_text(encoding="utf-8")]
    assert coloured
    for file in coloured:
        browser.visit(file.as_uri())
        browser.evaluate(axe)
        for style in ("background:#fff", "background:#121212;color:#eee;color-scheme:dark"):
            browser.evaluate(f"document.body.style = '{style}'")
            assert violations(browser, "color-contrast") == []


def test_one_page_of_each_sort_is_accessible(browser, axe, either):
    """Each is checked on a phone in the dark, and on a desktop in the light."""
    pages = sorted(either.site.rglob("*.html"), key=lambda path: path.stat().st_size)
    largest = {path if path.parent == either.site else path.parent: path for path in pages}
    found = {}
    for path in largest.values():
        browser.visit(path.as_uri() + "?q=lamp")
        browser.evaluate(axe)
        browser.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for width, scheme in ((PHONE, "dark"), (DESKTOP, "light")):
            browser.resize(width)
            browser.prefer(scheme)
            found |= dict.fromkeys(violations(browser), (path.name, scheme))
    assert found == {}


def test_first_screen_says_what_is_open_by_when_and_how_to_join(browser, either):
    browser.resize(PHONE, 568)
    browser.visit((either.site / "index.html").as_uri())
    seen = browser.evaluate(
        """[...document.querySelectorAll("main p")].filter(each =>
        each.getBoundingClientRect().bottom <= innerHeight).map(each => each.innerText).join()"""
    )
    for words in ("played by email", "Open now", "UTC", "I join as NAME."):
        assert words in seen


def searched(browser, query):
    return browser.evaluate(
        f"""(() => {{
        const form = document.forms[0];
        form.q.value = {query!r};
        form.dispatchEvent(new Event("input"));
        return [...document.querySelectorAll("article:not([hidden]) h3 a")].map(a => a.innerText);
        }})()"""
    )


def test_search_finds_rules_and_proposals(browser, nomic):
    browser.visit((nomic.site / "search.html").as_uri())
    for query in ("ÓIL  burning", "“lamp burning”", "P6"):
        assert searched(browser, query) == ["Proposal 6: Lamp Tax"]
    assert searched(browser, "1-2")[0].startswith("Rule 1-2")
    assert searched(browser, '"burning lamp"') == searched(browser, "(.*") == []
    assert "Nothing has" in browser.evaluate("document.body.innerText")
    assert len(searched(browser, "<img src=x")) == 2
    assert browser.evaluate("document.images.length") == 0


def test_search_without_script_shows_every_text(browser, nomic):
    browser.call("Emulation.setScriptExecutionDisabled", value=True)
    browser.visit((nomic.site / "search.html").as_uri())
    text = browser.evaluate("document.body.innerText")
    assert "Find in page" in text and "spends it on oil" in text and "Words or a" not in text
