"""The server and the trainers, with their real libraries. Each test needs its extra."""

import asyncio
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

import taskkit
from taskkit.episodes.prompt import reply_for

EXAMPLES = Path(__file__).parents[2] / "examples" / "training"
TEXT_MODEL, VISION_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolVLM-256M-Instruct"
TASK = "own.RiseGently"


@pytest.fixture
def replies(make):
    env = make(TASK)
    env.reset(seed=0)
    return [reply_for(action, "") for action in env.solution()]


@contextmanager
def served(workspace, *options, token=""):
    command = [sys.executable, "-m", "taskkit", "serve", "-C", workspace, *options]
    env = os.environ | {"TASKKIT_TOKEN": token}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def test_serving_beyond_loopback_needs_a_token(run, workspace):
    ended = run("serve", "--host", "192.0.2.1", cwd=workspace, env={"TASKKIT_TOKEN": ""})
    assert (ended.returncode, "TASKKIT_TOKEN" in ended.stderr) == (2, True)


@pytest.mark.slow
def test_openenv_validates_it_and_plays_it_and_a_lost_client_frees_its_phone(workspace, replies):
    pytest.importorskip("openenv", reason="needs the extra `serve`")
    from openenv.cli._validation import validate_running_environment
    from openenv.core.generic_client import GenericEnvClient

    vanishing = (
        "import os, sys; from openenv.core.generic_client import GenericEnvClient as Client\n"
        "with Client(base_url=sys.argv[1]).sync() as env: env.reset(); os._exit(0)"
    )
    with served(workspace, "--at-once", "1") as url:
        assert validate_running_environment(url)["passed"]
        subprocess.run([sys.executable, "-c", vanishing, url], check=True)
        with GenericEnvClient(base_url=url).sync() as env:
            assert env.reset(task=TASK, seed=0).observation["screenshot"].startswith("iVBOR")
            *_, last = [env.step({"reply": reply}) for reply in replies]
    assert (last.done, last.reward, last.observation["info"]["success"]) == (True, 1, True)


@pytest.mark.slow
def test_with_a_token_nobody_else_is_served(workspace):
    pytest.importorskip("openenv", reason="needs the extra `serve`")
    import httpx
    from openenv.core.generic_client import GenericEnvClient

    with served(workspace, token="open-sesame") as url:
        right = {"Authorization": "Bearer open-sesame"}
        assert httpx.get(f"{url}/health", headers=right, timeout=60).status_code == 200
        assert httpx.get(f"{url}/health").status_code == 401
        with pytest.raises(ConnectionError), GenericEnvClient(base_url=url).sync() as env:
            env.reset()


@pytest.mark.slow
def test_the_verl_loop_masks_the_screens_and_earns_the_reward(workspace, replies):
    module = pytest.importorskip("verl.experimental.agent_loop.agent_loop", reason="needs verl")
    from omegaconf import OmegaConf
    from transformers import AutoTokenizer
    from verl.workers.rollout.replica import TokenOutput

    from taskkit.rl.verl_loop import PhoneAgentLoop

    tokenizer, waiting = AutoTokenizer.from_pretrained(TEXT_MODEL), iter(replies)

    async def generate(**_):
        return TokenOutput(token_ids=tokenizer.encode(next(waiting) + tokenizer.eos_token))

    async def episode():
        rollout = {"prompt_length": 4096, "response_length": 4096}
        config = OmegaConf.create({"actor_rollout_ref": {"rollout": rollout, "model": {"path": TEXT_MODEL}}})
        loop = PhoneAgentLoop(
            trainer_config=module.DictConfigWrap(config),
            server_manager=SimpleNamespace(generate=generate),
            tokenizer=tokenizer,
            processor=None,
            dataset_cls=None,
            data_config=module.DictConfigWrap(OmegaConf.create({})),
            phone={"workspace": workspace},
        )
        return await loop.run({}, extra_info={"task_id": TASK, "seed": 0})

    output = asyncio.run(episode())
    own = [token for token, kept in zip(output.response_ids, output.response_mask, strict=True) if kept]
    assert (output.reward_score, tokenizer.decode(own, skip_special_tokens=True)) == (1, "".join(replies))
    assert "Step 2" in tokenizer.decode(output.response_ids)


def example(name, *arguments, cwd):
    subprocess.run([sys.executable, EXAMPLES / name, *arguments], cwd=cwd, check=True)


@pytest.mark.slow
def test_trl_takes_the_demonstrations_with_their_images(workspace, tmp_path):
    pytest.importorskip("trl", reason="needs the extra `train`")
    taskkit.export("demos", TASK, out=tmp_path / "demos", seeds=1, workspace=workspace)
    example("sft.py", "demos", VISION_MODEL, "tuned", "2", cwd=tmp_path)
    assert (tmp_path / "tuned/model.safetensors").is_file()


@pytest.mark.slow
def test_the_grpo_example_takes_steps(workspace, tmp_path):
    pytest.importorskip("trl", reason="needs the extra `train`")
    example("grpo.py", TASK, TEXT_MODEL, tmp_path / "tuned", "2", cwd=workspace)
    assert (tmp_path / "tuned/model.safetensors").is_file()
