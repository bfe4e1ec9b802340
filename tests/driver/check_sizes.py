"""Checks what `cilc size` wrote for fixtures/names.il: check_sizes.py json|html REPORT PROGRAM

The page is driven in headless Chromium. If CILC_SCREENSHOT is set, a picture of it goes to that file.
"""
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

ODD_TYPE = "</script><img src=x onerror=alert(1)>&amp;é@"


def expect(actual: object, expected: object) -> None:
    assert actual == expected, f"expected {expected!r}, got {actual!r}"


def check_sums(part: dict[str, Any]) -> None:
    expect(part["code"] + part["data"], part["size"])
    for child in part.get("children", []):
        check_sums(child)
    expect(sum(child["size"] for child in part.get("children", [part])), part["size"])


def check_json(report: Path, program: Path) -> None:
    part = json.loads(report.read_text(encoding="utf-8"))
    expect(part["size"], program.stat().st_size)
    check_sums(part)
    for name in "names", "Odd", ODD_TYPE, "bell\a":
        part, = (child for child in part["children"] if child["name"] == name)
    assert part["code"] > 0


def start_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or sys.exit("chromium is not installed")
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--window-size=1400,900"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def check_page(browser: webdriver.Chrome, program: Path) -> None:
    def press(*keys: str) -> None:
        webdriver.ActionChains(browser).send_keys(*keys).perform()

    def focused() -> str:
        return browser.switch_to.active_element.get_attribute("aria-label").rsplit(", ", 1)[0]

    def heading() -> str:
        return browser.find_element(By.ID, "path").get_attribute("textContent")

    expect(heading(), program.name)
    area = browser.find_element(By.ID, "map").rect
    covered = sum(tile.rect["width"] * tile.rect["height"] for tile in browser.find_elements(By.CLASS_NAME, "tile"))
    assert abs(covered / (area["width"] * area["height"]) - 1) < 0.02, "the tiles do not fill the map"

    press(Keys.TAB, Keys.TAB)
    first = focused()
    press(Keys.ARROW_RIGHT)
    second = focused()
    assert second != first
    press(Keys.ENTER)
    expect(heading(), program.name + second)
    press(Keys.ESCAPE)
    expect((heading(), focused()), (program.name, second))

    press("/", "onerror", Keys.ENTER)
    expect(focused(), ODD_TYPE)
    press(Keys.ENTER)
    expect(heading(), f"{program.name}namesOdd{ODD_TYPE}")
    expect(browser.find_elements(By.CSS_SELECTOR, "img, b"), [])
    browser.find_element(By.CSS_SELECTOR, "#path button").click()
    expect(heading(), program.name)
    expect(browser.get_log("browser"), [])


def check_html(report: Path, program: Path) -> None:
    with start_browser() as browser:
        browser.get(report.resolve().as_uri())
        check_page(browser, program)
        if "CILC_SCREENSHOT" in os.environ:
            browser.save_screenshot(os.environ["CILC_SCREENSHOT"])


if __name__ == "__main__":
    {"json": check_json, "html": check_html}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
