"""Agents to play episodes with."""

import numpy as np


def wander(observation, rng):
    """Any kind of action, mostly on an element."""
    elements, roll = observation["elements"], rng.random()
    fields = [index for index, element in enumerate(elements) if element["kind"] == "field"]
    controls = [index for index, element in enumerate(elements) if element["kind"] == "control"]
    if fields and roll < 0.25:
        return {"type": "TYPE", "element": rng.choice(fields), "value": rng.choice(["你好", "tea", "12"])}
    if controls and roll < 0.7:
        return {"type": "LONG_PRESS" if roll > 0.66 else "CLICK", "element": rng.choice(controls)}
    if roll < 0.8:
        return {"type": "SWIPE", "direction": rng.choice(["up", "up", "down", "left"])}
    if roll < 0.86:
        return {"type": "CLICK", "point": rng.integers(0, 1001, 2)}
    return {"type": rng.choice(["BACK", "BACK", "HOME", "RECENT", "ENTER", "WAIT", "NOOP", "DRAG"])}


def play(env, seed, *, task=None, follow=None, steps=8):
    """Takes `follow` actions of the solution (all for None), wanders, and completes."""
    observation, info = env.reset(seed=seed, options={"task": task} if task else None)
    solution = env.unwrapped.solution()[:follow] if follow != 0 else []
    rng, results = np.random.default_rng(seed), [(observation, 0.0, False, False, info)]
    while not any(results[-1][2:4]):
        taken = len(results) - 1
        if taken < len(solution):
            action = solution[taken]
        else:
            action = wander(results[-1][0], rng) if taken < len(solution) + steps else {"type": "COMPLETE"}
        results.append(env.step(action))
    return results


def tap(observation, name):
    """By its id or its words."""
    index = next(at for at, each in enumerate(observation["elements"]) if name in (each["id"], each["text"]))
    return {"type": "CLICK", "element": index}
