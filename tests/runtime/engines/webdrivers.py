"""Chromium, Firefox and WebKit behind one interface. Playwright drives only its own builds of the last two."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from selenium import webdriver

from slidegen.commands.browser import find_browser

WINDOW = (1280, 860)


def program(*names):
    """Selenium is given every path, so it never looks for a download or reports its use."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


def drive(stack, engine, options, driver_path, **environment):
    service = engine.service.Service(driver_path, env=os.environ | environment)
    return stack.enter_context(engine.webdriver.WebDriver(options=options, service=service))


def chromium(stack, folder):
    options = webdriver.ChromeOptions()
    options.binary_location = find_browser() or pytest.skip("Chromium is not installed")
    for flag in ("--headless", "--disable-background-networking", "--disable-component-update"):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # or it refuses to start
    return drive(stack, webdriver.chrome, options, program("chromedriver"))


def firefox(stack, folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    return drive(stack, webdriver.firefox, options, program("geckodriver"))


def virtual_display(stack):
    """Xvfb picks a free number, and prints it when it is ready."""
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"]
    server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(server.terminate)
    return f":{int(server.stdout.readline())}"


def webkit(stack, folder):
    driver_path = program("WebKitWebDriver")
    return drive(
        stack,
        webdriver.webkitgtk,
        webdriver.WebKitGTKOptions(),
        driver_path,
        DISPLAY=virtual_display(stack),  # WebKitGTK has no headless mode
        GDK_BACKEND="x11",
        # Its caches stay out of the home folder.
        XDG_CACHE_HOME=str(folder),
        XDG_DATA_HOME=str(folder),
    )


ENGINES = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


@contextmanager
def running(engine, folder):
    with ExitStack() as stack:
        driver = ENGINES[engine](stack, folder)
        driver.set_window_size(*WINDOW)
        yield driver
