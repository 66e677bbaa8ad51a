"""Saves a picture of the workbench just after a change, for tools/picture."""

import sys
from contextlib import closing

from page import Page
from workbench import Workbench

with closing(Workbench("llama-3-70b", "--port", "0")) as bench, closing(Page()) as page:
    page.open(bench.address)
    page.fill("cluster.nodes", "128")
    page.yaml("nodes: 128")
    page.answer()
    page.driver.save_screenshot(sys.argv[1])
