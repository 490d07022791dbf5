"""Debian's Chromium, headless, for the tests of pages."""

import shutil
from contextlib import contextmanager

from tests.needs import lacking, library


@contextmanager
def chromium():
    """A Selenium driver. Both programs are named, so that Selenium downloads none."""
    webdriver = library("selenium.webdriver", "test")
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        lacking("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    # Chromium's own sandbox does not start as root, which CI is.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1200,800"):
        options.add_argument(f"--{flag}")
    for flag in ("disable-background-networking", "disable-component-update", "no-proxy-server"):
        options.add_argument(f"--{flag}")
    options.add_argument(
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    )
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def wait_until(browser, condition, seconds=60):
    from selenium.webdriver.support.wait import WebDriverWait

    return WebDriverWait(browser, seconds, poll_frequency=0.05).until(lambda _: condition())


def texts_of(browser, selector):
    script = "return Array.from(document.querySelectorAll(arguments[0]), (e) => e.textContent)"
    return browser.execute_script(script, selector)


def console_errors(browser):
    """Those since the last call."""
    return [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]
