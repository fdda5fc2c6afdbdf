"""An episode's posterior as JSON, as tables and as a figure."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bip.models.worlds.minds import Minds
from bip.models.worlds.world import Floor
from bip.plots.tables import Table, bar, probability_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from bip.inference.tracking import EpisodePosterior

_MOST_ROWS = 6


def episode_dict(posterior: "EpisodePosterior", minds: Minds) -> dict[str, Any]:
    objects = [name for name, factor in minds.factors.items() if factor.is_held.any()]
    return {
        "goals": posterior.goals,
        "beliefs": posterior.beliefs,
        "desires": posterior.desires,
        "log_evidence": posterior.log_evidence,
        "next_action": posterior.next_action(),
        "steps": [
            {
                "action": action,
                "goals": posterior.goal(step, smoothed=False),
                "smoothed_goals": posterior.goal(step),
                "credences": {name: posterior.belief(name, step) for name in objects},
            }
            for step, action in enumerate((None, *posterior.actions))
        ],
    }


def episode_tables(posterior: "EpisodePosterior", minds: Minds) -> list[Table]:
    prior, desires = posterior.goal(0, smoothed=False), posterior.desires
    header = ("favourite", "desire") if desires else ("goal",)
    rows = [
        (
            name,
            *([f"{desires[name]:.1f}"] if desires else []),
            f"{prior[name]:.3f}",
            f"{p:.3f}",
            bar(p),
        )
        for name, p in posterior.goals.items()
    ]
    tables = [Table((*header, "prior", "posterior", ""), rows, range(1, len(header) + 2))]
    for name in _followed(posterior, minds):
        first, now = posterior.belief(name, 0), posterior.belief(name)
        shown = _likeliest({value: max(first[value], now[value]) for value in now})
        rows = [
            (value, f"{first[value]:.3f}", f"{now[value]:.3f}", bar(now[value])) for value in shown
        ]
        title = _title(f"credence about {name}", shown, now)
        tables.append(Table((title, "at first", "now", ""), rows, (1, 2)))
    rows = []
    for step, action in enumerate(posterior.actions, start=1):
        goal, p = max(posterior.goal(step, smoothed=False).items(), key=lambda entry: entry[1])
        rows.append((str(step), action, goal, f"{p:.3f}"))
    tables.append(Table(("step", "action", "likeliest goal by then", ""), rows, (0, 3)))
    upcoming = posterior.next_action()
    tables.append(
        probability_table(
            _title("next action", _likeliest(upcoming), upcoming), _likeliest(upcoming)
        )
    )
    *tables, last = [table for table in tables if table.rows]
    return [*tables, last._replace(footer=f"log evidence {posterior.log_evidence:.2f}")]


def episode_figure(
    posterior: "EpisodePosterior", minds: Minds, path: Floor | list[str]
) -> "Figure":
    from bip.plots.episode import plot_episode

    steps = range(len(posterior.actions) + 1)
    title = "Favourite thing" if minds.desires else "Goal"
    courses = {
        f"{title}, from the actions so far": [posterior.goal(t, smoothed=False) for t in steps]
    }
    if any(abs(p - posterior.goals[name]) > 0.01 for name, p in posterior.goal(0).items()):
        courses[f"{title}, in hindsight"] = [posterior.goal(t) for t in steps]
    for name in _followed(posterior, minds):
        courses[f"The agent's credence about {name}"] = [posterior.belief(name, t) for t in steps]
    return plot_episode(path, posterior.actions, courses)


def _followed(posterior: "EpisodePosterior", minds: Minds) -> list[str]:
    """The objects to show: where each goal has its own, the likeliest goal's."""
    if minds.belief_follows_goal:
        return [max(posterior.goals, key=posterior.goals.__getitem__)]
    return list(minds.factors)


def _likeliest(probabilities: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(probabilities.items(), key=lambda entry: -entry[1])[:_MOST_ROWS])


def _title(title: str, shown: Mapping[str, float], whole: Mapping[str, float]) -> str:
    return title if len(shown) == len(whole) else f"{title} (top {len(shown)} of {len(whole)})"
