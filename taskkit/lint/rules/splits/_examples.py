"""The task that the examples of splits list."""

TASKS = {
    "tasks/clock/tasks.py": """
        from taskkit.sdk import CriteriaTask

        class OpenSettings(CriteriaTask):
            templates = ["Open the settings of Clock."]
            apps = ["clock"]
            criteria = {"route": "/settings"}

        class OpenWorld(CriteriaTask):
            templates = ["Open the world clock."]
            apps = ["clock"]
            criteria = {"route": "/world"}
    """
}
