"""Short ways to put an app and its tasks in a folder."""

from tests.nav.samples import write


def write_app(folder, declaration, name="garden"):
    return write(folder / "apps_nav" / name / "navigation.declaration.json", declaration)


def write_tasks(folder, apps=("garden",), **solutions):
    """A task on three lines for each solution, from line 2."""
    classes = [
        f"class {name}(BaseTask):\n    apps = {list(apps)}\n    optimal_paths = {[steps]}\n"
        for name, steps in solutions.items()
    ]
    return write(folder / "tasks/yard/tasks.py", "from taskkit.sdk import BaseTask\n" + "".join(classes))
