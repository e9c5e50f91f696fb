"""A reward for pages that load, in the form that TRL's GRPOTrainer takes in `reward_funcs`.

It says nothing of whether a page does what was asked: `<p>Hi</p>` earns all of it. Add it to a
reward for that.
"""

import pagegate

# A template is `skipped`, which a model must not learn as a way past the gate.
REWARDS = {"clean": 1.0, "fixable": 0.5, "blocked": 0.0, "skipped": 0.0}


def page_reward(completions: list[str | list[dict[str, str]]], **_: object) -> list[float]:
    replies = (it if isinstance(it, str) else it[-1]["content"] for it in completions)
    results = pagegate.check_many({"reply": reply} for reply in replies)
    return [REWARDS[result.outcome] for result in results]
