"""What a test does in a browser's window, whichever the engine."""

from contextlib import suppress
from pathlib import Path

from selenium.common.exceptions import JavascriptException, TimeoutException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 20  # seconds; only a failing test waits this long
MEASURES = Path(__file__).with_name("measures.js").read_text(encoding="utf-8")


class Window:
    def __init__(self, driver):
        self.driver = driver

    def evaluate(self, expression, *arguments):
        """The expression may be a promise, and may use `arguments` and the functions of measures.js."""
        return self.driver.execute_script(f"{MEASURES}\nreturn {expression}", *arguments)

    def _wait_until(self, condition, message=""):
        # A script can fail only because its page is still on the way in or out.
        wait = WebDriverWait(self.driver, PATIENCE, 0.02, ignored_exceptions=[JavascriptException])
        return wait.until(lambda _: condition(), message)

    def expect(self, expression, expected=True):
        """Waits for the expression to have this value."""
        with suppress(TimeoutException):
            self._wait_until(lambda: self.evaluate(expression) == expected)
            return
        raise AssertionError(f"{expression} is {self.evaluate(expression)!r}, not {expected!r}")

    def expect_position(self, slide, clicks):
        """The slide counts from 0."""
        self.expect("position()", [slide, clicks])

    def open(self, page, fragment=""):
        self.driver.get(page.as_uri() + fragment)
        self.settle()

    def reload(self):
        self.evaluate("window.isOldPage = true")
        self.driver.refresh()
        self.expect("'isOldPage' in window", False)
        self.settle()

    def leave(self):
        """So that the next page loads afresh, and remembers nothing of this one."""
        self.evaluate(
            "location.protocol === 'file:' && addEventListener('pagehide', () => sessionStorage.clear())"
        )
        self.driver.get("about:blank")
        self.expect("location.href", "about:blank")

    def settle(self):
        """WebKit's driver can return while the blank page is still there."""
        self.expect("location.protocol === 'file:' && document.readyState === 'complete'")
        self.expect("!document.querySelector('.deck') || Reveal.isReady()")
        self.evaluate("laidOut()")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, *keys):
        """One after another, to whatever has the focus."""
        ActionChains(self.driver).send_keys(*keys).perform()

    def opened_by(self, key):
        """Presses a key, and gives the handle of the window that it opens."""
        before = set(self.driver.window_handles)
        self.press(key)
        (opened,) = self._wait_until(lambda: set(self.driver.window_handles) - before, "no window opened")
        return opened
