"""The tasks that the examples of splits list."""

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

GENERATED = {
    "tasks/clock_gen/defs/ShowWorld.py": """
        from taskkit.sdk import CriteriaTask

        class ShowWorld(CriteriaTask):
            templates = ["Show me the time around the world."]
            apps = ["clock"]
            criteria = {"route": "/world"}
    """,
    "tasks/clock_gen/generated.json": """
        {"tasks": {"ShowWorld": {
          "goals": [{"app": "clock", "effect": "visit", "paths": ["/world"]}],
          "family": "open", "apps": ["clock"], "difficulty": "L1", "agent_actions": 1,
          "side": "train", "judge": "", "digest": ""
        }}}
    """,
}
