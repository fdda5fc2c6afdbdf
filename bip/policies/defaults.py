"""The default prompts and temperature. benchmarks/calibration.py fits the temperature."""

from bip.policies.prompt import Prompt

# A situation, a mind and an action: for beliefs and a goal, in both tenses.
_EXAMPLES = (
    (
        "Omar is about to drive to work on a winter morning.",
        "Omar believes the roads are icy.",
        "He leaves the car at home and walks to the station.",
    ),
    (
        "Lena has finished her dinner at a restaurant. The waiter brought the bill.",
        "She thought she had been overcharged.",
        "She called him back and pointed at the third line.",
    ),
    (
        "Priya has just moved into a new flat.",
        "Priya wants to paint the walls.",
        "She spreads old sheets over the floor and tapes the window frames.",
    ),
    (
        "Tom met a big dog in the park.",
        "He believed it was friendly.",
        "He knelt down and held out his hand.",
    ),
)


_RECORD = "Situation: {context}\nState of mind: {mind}\nAction: {action}"
_RECORDS = [_RECORD.format(context=c, mind=m, action=a) for c, m, a in _EXAMPLES]

PROMPTS = (
    Prompt("{context} {mind}, so {action}", weight=2.0),
    Prompt("\n\n".join([*_RECORDS, _RECORD]), weight=2.0),
    Prompt("{context} {action} Clearly, {mind}", weight=1.0),
)
TEMPERATURE = 1.44
# A world has hundreds of minds and actions at each step, so it gets one short prompt instead.
WORLD_PROMPT = Prompt("{context} {goal} {belief} So {action}")
