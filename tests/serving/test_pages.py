"""The two pages, in a browser that can reach nothing but the server."""

import pytest

import fastsim
from tests.browser import chromium, console_errors, texts_of, wait_until


@pytest.fixture(scope="module")
def browser():
    with chromium() as driver:
        yield driver


def type_in(browser, **fields):
    for id, text in fields.items():
        field = browser.find_element("id", id)
        field.clear()
        field.send_keys(text)


def test_typed_texts_get_three_answers_and_stay_text(browser, server):
    left, right = 'We planted 12 <img src=x onerror="document.title=1">', "</svg><b>We planted 40"
    browser.get(server.url)
    type_in(browser, left=left, right=right)
    wait_until(browser, lambda: texts_of(browser, "#alignment figcaption") == [left + right])
    expected = [call(left, right) for call in (fastsim.score, fastsim.same, fastsim.coverage)]
    assert list(map(float, texts_of(browser, "output"))) == pytest.approx(expected, abs=0.0051)
    assert texts_of(browser, "#alignment svg text").count("planted") == 2
    assert texts_of(browser, "#alignment svg line") and not texts_of(browser, "main img, main b")
    assert browser.title == "fastsim" and console_errors(browser) == []

    type_in(browser, left=" ")
    wait_until(browser, lambda: texts_of(browser, "#message") == ["Type two texts."])
    assert texts_of(browser, "output") == ["–"] * 3 and not texts_of(browser, "#alignment *")


def test_the_openapi_page_needs_no_network(browser, server):
    browser.get(f"{server.url}/docs")
    wait_until(browser, lambda: "/v2/rerank" in texts_of(browser, ".opblock-summary-path"))
    loaded = browser.execute_script(
        "return performance.getEntriesByType('resource').map(e => e.name)"
    )
    assert all(url.startswith(server.url) for url in loaded) and console_errors(browser) == []


def test_the_page_asks_for_the_key(browser, locked_server):
    browser.get(locked_server.url)
    wait_until(browser, browser.find_element("id", "key").is_displayed)
    type_in(browser, key="open-sesame")
    wait_until(browser, lambda: texts_of(browser, "#alignment svg"))
