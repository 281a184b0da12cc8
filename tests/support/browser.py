"""A headless Chromium."""

import os
from contextlib import contextmanager

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

from .tools import need


@contextmanager
def chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium")
    service = webdriver.ChromeService(need("chromedriver"))  # named, so that selenium downloads nothing
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage")
    for flag in ("--headless", "--no-first-run", "--window-size=1200,800", *(f"--disable-{what}" for what in quiet)):
        options.add_argument(flag)
    options.add_argument(f"--user-data-dir={profile}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, service) as driver:
        yield driver


def wait(browser, condition, seconds=30):
    return WebDriverWait(browser, seconds, 0.05, [WebDriverException]).until(lambda _: condition())


def resize(browser, width, height):
    """The page's own size. A headless window cannot be made as narrow as a phone."""
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
