"""Train a small policy with group-relative advantages, on the sparse and on the guided reward.

    python -m examples.rl.train --plot success.png

The plot needs matplotlib.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import gymnasium
import numpy as np
from numpy.typing import NDArray

import taskkit.rl
from examples.rl.policy import Choice, Policy, options_on

SUITE = Path(__file__).parents[1] / "suite"
TASKS = ("ToggleRisingVolume", "SetPrivacyAudience", "DeletePost")
GUIDES = {"sparse": 0.0, "guided": 1.0}
GROUP, MAX_STEPS, LEARNING_RATE, DISCOUNT = 8, 8, 0.3, 0.5
WINDOW = 2 * GROUP * len(TASKS)


def play(group: taskkit.rl.PhoneVectorEnv, policy: Policy) -> tuple[list[list[Choice]], NDArray, NDArray]:
    """Each member's choices, its reward at each step, and whether it succeeded."""
    observations, infos = group.observe()
    choices: list[list[Choice]] = [[] for _ in range(group.num_envs)]
    earned, ended = [], np.zeros(group.num_envs, dtype=bool)
    while not ended.all():
        for member in np.flatnonzero(~ended):
            earlier = [choice.taken.name for choice in choices[member]]
            seen = observations["instruction"][member], observations["elements"][member]
            choices[member].append(policy.choose(options_on(*seen, earlier)))
        observations, rewards, terminated, truncated, infos = group.step(
            [each[-1].taken.action for each in choices]
        )
        earned.append(rewards)
        ended = terminated | truncated
    return choices, np.transpose(earned), infos["success"]


def train(guide: float, seed: int, groups: int) -> NDArray:
    """Whether each episode was a success, in the order played."""
    rng = np.random.default_rng(seed)
    policy, successes = Policy(rng, LEARNING_RATE), []
    options = {"workspace": SUITE, "observation": "elements", "max_steps": MAX_STEPS, "guide": guide}
    with gymnasium.make("taskkit/Phone-v0", task=TASKS, **options).unwrapped as env:
        for turn in range(groups):
            env.reset(seed=int(rng.integers(1000)), options={"task": env.tasks[turn % len(env.tasks)]})
            with env.fork(GROUP) as group:
                choices, rewards, won = play(group, policy)
            returns = np.array([taskkit.rl.discounted_returns(each, DISCOUNT) for each in rewards])
            advantages = taskkit.rl.group_advantages(returns.T).T  # among the members, step by step
            for episode, own in zip(choices, advantages, strict=True):
                for choice, advantage in zip(episode, own, strict=False):
                    policy.reinforce(choice, advantage)
            successes.extend(won)
    return np.array(successes, dtype=float)


def plot(runs: dict[str, list[NDArray]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    for colour, (name, seeds) in zip(("tab:gray", "tab:blue"), runs.items(), strict=True):
        curves = np.array([np.convolve(each, np.ones(WINDOW) / WINDOW, "valid") for each in seeds])
        episodes = np.arange(curves.shape[1]) + WINDOW
        axes.plot(episodes, curves.T, color=colour, linewidth=0.6, alpha=0.6)
        axes.plot(episodes, curves.mean(axis=0), color=colour, linewidth=2.2, label=name)
    axes.set(xlabel="Episodes", ylabel=f"Success in the last {WINDOW}", ylim=(-0.02, 1.02))
    axes.legend()
    figure.savefig(file, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--groups", type=int, default=75, help=f"each has {GROUP} episodes")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--plot", type=Path)
    given = parser.parse_args()
    runs: dict[str, list[NDArray]] = {name: [] for name in GUIDES}
    for seed in range(given.seeds):
        for name, guide in GUIDES.items():
            runs[name].append(won := train(guide, seed, given.groups))
            first, last = won[:WINDOW].mean(), won[-WINDOW:].mean()
            print(f"{name}, seed {seed}: success went from {first:.0%} to {last:.0%}", flush=True)
    if given.plot:
        plot(runs, given.plot)


if __name__ == "__main__":
    main()
