"""The tables in which a posterior explains itself."""

from typing import TYPE_CHECKING

from bip.plots.tables import Table, bar, probability_table

if TYPE_CHECKING:
    from bip.inference.posterior import Posterior


def latent_title(posterior: "Posterior", latent: str) -> str:
    return f"{latent} (proposed)" if latent in posterior.proposed else latent


def posterior_tables(posterior: "Posterior") -> list[Table]:
    tables = []
    for latent in posterior.latents:
        prior = posterior.marginal(latent, after=0)
        rows = [
            (text, f"{prior[text]:.3f}", f"{p:.3f}", bar(p))
            for text, p in posterior.marginal(latent).items()
        ]
        tables.append(
            Table((latent_title(posterior, latent), "prior", "posterior", ""), rows, numeric=(1, 2))
        )
    if evidence := _evidence_rows(posterior):
        tables.append(Table(("action", "speaks most for", "nats"), evidence, numeric=(2,)))
    if predicted := posterior.next_action():
        tables.append(probability_table("next action", predicted))
    footer = f"log evidence {posterior.log_evidence:.2f}, entropy {posterior.entropy():.2f} nats"
    return [*tables[:-1], tables[-1]._replace(footer=footer)]


def _evidence_rows(posterior: "Posterior") -> list[tuple[str, ...]]:
    open_latents = [name for name, values in posterior.latents.items() if len(values) > 1]
    moves = [posterior.contributions(latent) for latent in open_latents]
    rows: list[tuple[str, ...]] = []
    for time, action in enumerate(posterior.actions):
        for index, latent_moves in enumerate(moves):
            text, nats = max(latent_moves[time].items(), key=lambda entry: entry[1])
            rows.append(("" if index else action, text, f"{nats:+.2f}"))
    return rows
