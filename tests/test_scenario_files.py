"""Scenario files as people save them."""

import json
import unicodedata

import pytest

import bip
from bip.scenarios.schema import steps_of

YAML = """context: Zoë runs the bakery.
beliefs:
  - The oven's hot.
  - The oven's cold.
actions:
  - She lights it.
"""
DATA = {
    "context": "Zoë runs the bakery.",
    "beliefs": ["The oven's hot.", "The oven's cold."],
    "actions": ["She lights it."],
}
ROW = "Zoë runs the bakery.,The oven's hot.|The oven's cold.,She lights it."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", YAML),
        ("a.yaml", YAML.replace(": ", ":\u00a0").replace("  - ", "\u00a0\u00a0-\u00a0")),
        ("a.YML", "\ufeff\r\n---\r\n" + YAML.replace("\n", " \r\n\r\n") + "---\r\n"),
        ("a.yaml", YAML.replace("beliefs", "Beliefs") + "goals:\n# a note\n"),
        ("a.yaml", YAML.replace("She lights it.", "“She lights it.”")),
        ("a.yaml", YAML.replace("actions:\n  -", "actions:")),
        ("a.json", "\ufeff" + json.dumps(DATA | {"goals": None}, indent="\t")),
        ("a.json", json.dumps([DATA])),
        ("a.jsonl", f"\r\n{json.dumps(DATA)}\r\n\r\n"),
        ("a.csv", f"context,beliefs,actions\n{ROW}"),
        ("a.csv", f"\ufeffsep=,\r\n Context , BELIEFS,Actions,,\r\n,,,,\r\n{ROW},,\r\n"),
        ("a.csv", f"context,beliefs,actions\n{ROW}\n".replace(",", ";")),
        ("a.tsv", f"context,beliefs,actions\n{ROW}\n".replace(",", "\t")),
        (
            "a.csv",
            "context,Belief 1,belief_2,belief3,action1\n"
            + ROW.replace("|", ",").replace(",She", ",,She"),
        ),
        (
            "a.csv",
            "context,beliefs,actions\nZoë runs the bakery.,\"The oven's hot.\r\nThe oven's cold.\",['She lights it.']",
        ),
    ],
)
def test_every_form_reads_the_same(save, name, content):
    assert bip.load_scenarios(save(name, content)) == [bip.Scenario(**DATA)]


def test_curly_quotes_and_split_accents_give_the_same_posterior(save, tiny):
    typed = unicodedata.normalize(
        "NFD", YAML.replace("'", "’").replace("the bakery", "the\u00a0bakery")
    )
    clean, curled = (
        bip.infer(save("a.yaml", text), model=tiny, propose=0) for text in (YAML, typed)
    )
    assert list(curled.beliefs) == ["The oven’s hot.", "The oven’s cold."]
    assert list(curled.beliefs.values()) == list(clean.beliefs.values())


def test_yaml_scalars_stay_text(save):
    text = "context: null\nbeliefs: [no, on, 1.10, 010, 12:30]\ngoals: {yes: 2, 2024-01-01: 1}\nactions: [off]"
    (scenario,) = bip.load_scenarios(save("a.yaml", text))
    assert list(scenario.beliefs) == ["no", "on", "1.10", "010", "12:30"]
    assert scenario.goals == {"yes": 2, "2024-01-01": 1}
    assert (scenario.context, scenario.actions) == ("null", ("off",))


@pytest.mark.parametrize("weight", ["0.25", ".25", "0,25", "25%", "1/4", "2.5e-1", '"0.25"'])
def test_weights_as_people_write_them(save, weight):
    text = f"beliefs:\n  - hot: {weight}\n  - cold: 0\nactions: [She waits.]"
    assert bip.load_scenarios(save("a.yaml", text))[0].beliefs == {"hot": 0.25, "cold": 0}


def test_steps_in_a_table_and_shared_alternatives(save):
    text = "beliefs,steps,alternatives\na|b,observe: Bo: Hi|do: Al: Bye,Al: Stay"
    steps = steps_of(bip.load_scenarios(save("a.csv", text))[0])
    assert [(s.observe, s.do, s.alternatives) for s in steps] == [
        ("Bo: Hi", None, ()),
        (None, "Al: Bye", ("Al: Stay",)),
    ]


def test_a_title_above_the_header_is_reported(save):
    with pytest.warns(UserWarning, match='above the header: "Pilot study"'):
        scenarios = bip.load_scenarios(
            save("a.csv", f"Pilot study\n\ncontext,beliefs,actions\n{ROW}")
        )
    assert scenarios == [bip.Scenario(**DATA)]


def test_a_column_of_notes_is_reported(save):
    with pytest.warns(UserWarning, match='the column "notes" is unknown, and not read'):
        scenarios = bip.load_scenarios(save("a.csv", f"context,beliefs,actions,Notes\n{ROW},x"))
    assert scenarios == [bip.Scenario(**DATA)]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(9))
WIDE = json.dumps(DATA | {"goals": list(map(str, range(2049)))})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", YAML.replace("beliefs", "belifs"), 'line 2: unknown key "belifs"'),
        (
            "a.json",
            json.dumps([DATA, DATA | {"gaols": []}], indent=1),
            'line 21: unknown key "gaols"',
        ),
        ("a.csv", f"context,beliefs,actions,gaols\n{ROW},x", 'line 1: unknown key "gaols"'),
        ("a.yaml", f"```yaml\n{YAML}```", "in a Markdown fence"),
        ("a.yaml", YAML + "actions: [x]", 'line 7: the key "actions" is given twice'),
        ("a.json", '{"goals": ["a"], "goals": ["b"]}', 'the key "goals" is given twice'),
        ("a.yaml", YAML.replace("cold", "hot"), "line 4: .* is listed twice"),
        ("a.yaml", YAML.replace("lights it.", "says: go"), 'line 6: "actions" must hold text'),
        ("a.yaml", YAML.replace("lights it.", "lights oven #2"), 'line 6: "#" cuts the text'),
        ("a.yaml", YAML + "goals: [Zoë wants rye, buns and tea.]", "line 7: a comma splits"),
        ("a.yaml", YAML + "goals: {a: -1}", 'line 7: the weight of "a" is "-1"'),
        ("a.yaml", YAML + "goals: {a: .nan}", "not a number of 0 or more"),
        ("a.yaml", YAML + "goals:\n  a: 1,500", "line 8: the weight 1,500 is ambiguous"),
        ("a.yaml", YAML + "goals: {a: 0, b: 0}", "every weight is zero"),
        ("a.yaml", YAML + "goals: [a, '']", "a text is empty"),
        ("a.yaml", YAML + "steps: [do: x]", 'both "actions" and "steps"'),
        (
            "a.yaml",
            "goals: [a]\nsteps:\n- do: x\n- observe: y\n  do: z",
            "line 4: a step needs exactly one",
        ),
        ("a.yaml", YAML + "latents: {goal: [a]}", 'cannot be named "goal"'),
        ("a.yaml", "goals: [a, b]", "the agent does nothing"),
        ("a.yaml", YAML.replace("  - She", "\t- She"), "line 6: this is not valid YAML"),
        ("a.yaml", "context: !!python/object/apply:print [x]", "the tag .* is not allowed"),
        ("a.yaml", LAUGHS, "over the limit of 200,000 values"),
        ("a.yaml", "goals: &a [*a]", "nest over 20 deep"),
        ("a.json", "[" * 100_000, "nest over 20 deep"),
        ("a.json", WIDE, "4,098 joint hypotheses are over the limit"),
        ("a.json", json.dumps(DATA | {"actions": ["x"] * 1001}), "over the limit of 1,000"),
        ("a.json", "{\n“goals”: []}", "line 2: this is not valid JSON"),
        ("a.json", '{"goals": ["\\ud83d"]}', "half of a Unicode character"),
        (
            "a.jsonl",
            json.dumps(DATA) + '\n{"goals": [\n' + json.dumps(DATA),
            "line 2: this is not valid",
        ),
        ("a.jsonl", (json.dumps(DATA | {"id": 1}) + "\n") * 2, 'line 2: the id "1" is used twice'),
        (
            "a.csv",
            f"context,beliefs,actions\n{ROW}, then sits",
            "line 2: .* in column 4, which has no name",
        ),
        (
            "a.csv",
            f'context,beliefs,actions\n{ROW}\n"{ROW}\n{ROW}',
            "line 3: a quoted cell does not end",
        ),
        ("a.yaml", YAML.encode("cp1252"), "line 1: the file is not UTF-8"),
        ("a.yaml", "# nothing\n", "holds no entries"),
        ("a.yaml", "just some words", "must be a mapping"),
        ("a.xlsx", b"PK", "does not say what format"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_names_its_place_and_cause(save, name, content, message):
    with pytest.raises(bip.InputError, match=f"{name}.*{message}"):
        bip.load_scenarios(save(name, content))
