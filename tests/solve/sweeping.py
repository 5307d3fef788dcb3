"""A task that emptying the whole cart would pass, since its path only leads there."""

from taskkit.sdk import BaseTask


class DropLine(BaseTask):
    templates = ["I no longer want the last thing in my cart"]
    apps = ["shop"]
    expected_changes = ["cart"]
    optimal_paths = [["tab.cart", "cart.clear.open"]]

    def check_goals(self, input):
        last, cart = input.apps_init["shop"]["cart"][-1], input.apps["shop"]["cart"]
        return [{"field": "empty cart", "expected": None, "actual": cart, "passed": last not in cart}]
