from urllib.parse import urldefrag

import pytest

from tests.reports.site.browser import Browser
from tests.reports.site.games import HOSTILE, LONG_WORD

PHONE = 320
LOOK = """(() => {
  document.querySelectorAll("details").forEach(each => each.open = true);
  const all = (selector, what) => [...document.querySelectorAll(selector)].map(what);
  return {
    width: Math.max(document.documentElement.scrollWidth, innerWidth),
    links: all("[href]:not([href^=mailto]), script", each => each.href ?? each.src),
    ids: all("[id]", each => each.id),
    pictures: all("img", each => each.naturalWidth > 0),
    styled: getComputedStyle(document.body).margin === "0px",
    scripts: all("script:not([src='search.js'])", each => each).length,
    text: document.body.innerText,
  };
})()"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("chromium")) as running:
        running.resize(PHONE)
        yield running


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
            assert page["width"] <= PHONE, url
            assert page["styled"] and all(page["pictures"]) and not page["scripts"], url
            links.update(page["links"])
            waiting += [urldefrag(link).url for link in page["links"]]
    assert seen.keys() == files
    for url, fragment in map(urldefrag, links):
        assert not fragment or fragment in seen[url]["ids"]
    rules = seen[(either.site / "rules.html").as_uri()]["text"]
    assert HOSTILE in rules and LONG_WORD in rules


def test_html_posts_fit_a_phone(browser, either, tmp_path):
    posts = [body for mail in either.sent if (body := mail.message.get_body(("html",)))]
    assert len(posts) > 5
    for number, post in enumerate(posts):
        file = tmp_path / f"{number}.html"
        file.write_text(post.get_content(), encoding="utf-8-sig")
        browser.visit(file.as_uri())
        page = browser.evaluate(LOOK)
        assert page["width"] <= PHONE and not page["scripts"], page["text"]
