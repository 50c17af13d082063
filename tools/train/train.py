"""Trains an adapter on lessons from `belay model lessons`. Stop it at any time; it goes on where it was."""

import argparse
import json
import random
import time
from dataclasses import dataclass
from pathlib import Path

import adapter
import torch
from network import Memory, Network
from tokenizers import Tokenizer

TOKENS_IN_A_STEP = 720
WARM_UP_STEPS = 10
STEPS_BETWEEN_SAVES = 10


@dataclass(frozen=True)
class Lesson:
    opening: str
    tokens: list[int]
    reply_length: int


def read_steps(path: Path, tokenizer: Tokenizer, share_of_actions: float, seed: int) -> list[list[Lesson]]:
    """Each part is tokenised by itself, as Belay does."""
    chance = random.Random(seed)
    sound = [lesson for lesson in json.loads(path.read_text()) if lesson["fault"] is None]
    chance.shuffle(sound)
    # The commonest actions are soon learnt, so only some of their lessons are kept.
    common = ("SELECT\n", "UPDATE\n")
    kept = [lesson for lesson in sound if lesson["reply"] not in common or chance.random() < share_of_actions]
    steps: list[list[Lesson]] = [[]]
    for lesson in kept:
        rest, reply = (tokens_of(lesson[part], tokenizer) for part in ("rest", "reply"))
        if sum(len(earlier.tokens) for earlier in steps[-1]) >= TOKENS_IN_A_STEP:
            steps.append([])
        steps[-1].append(Lesson(lesson["opening"], rest + reply, len(reply)))
    return steps


def tokens_of(text: str, tokenizer: Tokenizer) -> list[int]:
    return list(tokenizer.encode(text, add_special_tokens=False).ids)


def train(arguments: argparse.Namespace) -> None:
    torch.manual_seed(arguments.seed)
    tokenizer = Tokenizer.from_file(str(arguments.tokenizer))
    steps = read_steps(arguments.lessons, tokenizer, arguments.share_of_actions, arguments.seed)[: arguments.steps]
    print(f"{len(steps)} steps, {sum(map(len, steps))} lessons", flush=True)
    network = Network(arguments.model, arguments.layers, arguments.rank)
    optimiser = torch.optim.Adam(network.adapter.values(), betas=(0.9, 0.98))
    checkpoint, done = arguments.folder / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.set_adapter(saved["adapter"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
    elif arguments.start_from:
        network.set_adapter(adapter.read(arguments.start_from))
    memories: dict[str, Memory] = {}
    for number, lessons in enumerate(steps[done:], done + 1):
        start = time.monotonic()
        if new := sorted({lesson.opening for lesson in lessons} - memories.keys()):
            memories.update(zip(new, network.remember([tokens_of(text, tokenizer) for text in new]), strict=True))
        lengths = [lesson.reply_length for lesson in lessons]
        loss = network.loss([it.tokens for it in lessons], [memories[it.opening] for it in lessons], lengths)
        (loss / len(lessons)).backward()
        torch.nn.utils.clip_grad_norm_(network.adapter.values(), 1.0)
        optimiser.param_groups[0]["lr"] = arguments.rate * min(number / WARM_UP_STEPS, 1.02 - number / len(steps))
        optimiser.step()
        optimiser.zero_grad()
        print(
            f"step {number}: loss {loss.item() / len(lessons):.2f} a lesson, {time.monotonic() - start:.1f} s",
            flush=True,
        )
        if number % STEPS_BETWEEN_SAVES == 0 or number == len(steps):
            partial = checkpoint.with_suffix(".part")
            torch.save({"adapter": network.adapter, "optimiser": optimiser.state_dict(), "done": number}, partial)
            partial.replace(checkpoint)
            adapter.write(network.adapter, arguments.folder / "adapter.gguf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="smollm3-3b.gguf, from Belay's folder of models")
    parser.add_argument("tokenizer", type=Path, help="that model's tokenizer.json")
    parser.add_argument("lessons", type=Path)
    parser.add_argument("folder", type=Path, help="for the checkpoint and adapter.gguf")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--layers", type=int, default=22, help="how many of the upper layers are adapted")
    parser.add_argument("--rank", type=int, default=8)
    parser.add_argument("--rate", type=float, default=1.5e-3)
    parser.add_argument("--share-of-actions", type=float, default=0.35)
    parser.add_argument("--steps", type=int, help="ends after this many, and so leaves out lessons at random")
    parser.add_argument("--start-from", type=Path, help="an adapter to teach further, such as models/planner.gguf")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    train(arguments)


if __name__ == "__main__":
    main()
