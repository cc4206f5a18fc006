pytest_plugins = [
    "tests.harness.fixtures.browser",
    "tests.harness.fixtures.cast",
    "tests.harness.fixtures.selection",
    "tests.harness.fixtures.sites",
]
