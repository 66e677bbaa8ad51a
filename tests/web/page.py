"""Headless Chromium on a workbench, which resolves no host name. CHROMIUM and CHROMEDRIVER name other programs."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys

from workbench import until

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# Waits in the page, which costs far less than asking it again and again.
FIND = """const [selector, text, done] = arguments;
const deadline = performance.now() + 100_000;
(function look() {
  const found = [...document.querySelectorAll(selector)].find(
    (one) => one.checkVisibility() && (one.id === "yaml" ? one.value : one.textContent).includes(text));
  found || performance.now() > deadline ? done(found ?? null) : setTimeout(look, 15);
})();"""


def on_path(name: str) -> str:
    program = shutil.which(os.environ.get(name.upper(), name))
    if program is None:
        raise RuntimeError(f"{name} is not on the PATH; install Debian's chromium and chromium-driver")
    return program


class Page:
    def __init__(self) -> None:
        options: Any = webdriver.ChromeOptions()
        options.binary_location = on_path("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):  # it refuses to start as root without
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver: Any = webdriver.Chrome(service=Service(on_path("chromedriver")), options=options)
        self.driver.set_script_timeout(110)
        self.downloads = tempfile.TemporaryDirectory()
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                    {"behavior": "allow", "downloadPath": self.downloads.name})
        self.emulate(1440, 900)

    def close(self) -> None:
        self.driver.quit()
        self.downloads.cleanup()

    def emulate(self, width: int, height: int, scheme: str = "light") -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def open(self, address: str) -> None:
        """As on a first visit."""
        if self.driver.current_url.startswith("http"):
            self.evaluate("localStorage.clear(), sessionStorage.clear()")
        self.driver.get(address)
        self.answer()

    def evaluate(self, expression: str, *arguments: Any) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def find(self, selector: str, text: str = "") -> Any:
        """The first that is shown, once there is one."""
        found = self.driver.execute_async_script(FIND, selector, text)
        assert found is not None, f"nothing shows as {selector} with {text!r}"
        return found

    def texts(self, selector: str) -> list[str]:
        texts: list[str] = self.evaluate("[...document.querySelectorAll(arguments[0])]"
                                         ".filter(one => one.checkVisibility()).map(one => one.textContent)", selector)
        return texts

    def press(self, text: str) -> None:
        self.find("button", text).click()

    def field(self, name: str) -> Any:
        return self.find(f'[name="{name}"]')

    def fill(self, name: str, text: str) -> None:
        """A field of the form, or an option of a study."""
        control = self.field(name)
        if control.tag_name == "select":
            control.find_element("css selector", f'[value="{text}"]').click()
        else:
            control.send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.BACKSPACE)

    def yaml(self, holding: str = "") -> str:
        return str(self.find("#yaml", holding).get_property("value"))

    def type_keys(self, *keys: str) -> None:
        """Into whatever has the focus."""
        actions: Any = webdriver.ActionChains
        actions(self.driver).send_keys(*keys).perform()

    def write_yaml(self, text: str) -> None:
        self.find("#yaml").send_keys(Keys.CONTROL, "a")
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})

    def answer(self) -> str:
        """Once it is that of the job as it stands."""
        answer: str = self.find("#answer:not(.waiting, .stale) h1").text
        return answer

    def study(self, tab: str, **options: str) -> None:
        self.find("[role=tab]", tab).click()
        for name, value in options.items():
            self.fill("--" + name.replace("_", "-"), value)
        self.press("Run")
        self.find('[role=tabpanel][aria-busy="false"] .report')

    def download(self, what: str, name: str) -> Path:
        file = Path(self.downloads.name, name)
        file.unlink(missing_ok=True)
        self.find("#downloads button:enabled", what).click()
        until(lambda: file.exists() and file.stat().st_size > 0)
        return file

    def complaints(self) -> list[str]:
        """The console's messages since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self) -> list[str]:
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
