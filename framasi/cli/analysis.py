"""The commands `analyze` and `learn`."""

from pathlib import Path
from typing import Annotated

import typer

from framasi.cli.common import AsJson, aligned, counted, output, progress, yield_to_servers
from framasi.cli.records import Out
from framasi_games.errors import Mistake

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE", help="A data folder or database URL, or a CSV file or workbook of decisions."
    ),
]
Study = Annotated[
    str | None,
    typer.Option(
        "--study",
        metavar="STUDY",
        help="For a record, one of its studies. For a table, the study with its rules.",
    ),
]
Game = Annotated[
    str | None,
    typer.Option("--game", metavar="GAME", help="A table's one game: a file, a bundled game or STUDY:NAME."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="OURS=THEIRS", help="Name a table's column, as in action=pick. Repeatable."
    ),
]
Seat = Annotated[str | None, typer.Option("--seat", metavar="SEAT", help="Take only this seat's decisions.")]
IncludeBots = Annotated[
    bool, typer.Option("--include-bots", help="Take bots' decisions as well as people's.")
]


def analyze(
    source: SourceArgument,
    out: Out,
    study: Study = None,
    game: Game = None,
    column: Columns = None,
    seat: Seat = None,
    include_bots: IncludeBots = False,
    as_json: AsJson = False,
) -> None:
    """Write a report on how people played, and its tables."""
    from framasi.sources import open_source
    from framasi_agents.saving import make_folder
    from framasi_lab.analysis.report import write_report
    from framasi_lab.analysis.topics import take_sample

    yield_to_servers()
    with output(as_json) as report:
        with progress("Analysing", 2) as advance:
            opened = open_source(source, study, game, column or [])
            if only_bots := set(opened.decisions["agent"]) == {"bot"}:
                opened.notes.append("No person has played here, so these are the bots.")
            sample = take_sample(opened, include_bots or only_bots, seat)
            advance()
            summary = write_report(sample, make_folder(out))
        page = out / "report.html"
        lines = [summary.lead, *(f"  {line}" for line in summary.findings), *summary.notes]
        report({"report": str(page), **summary._asdict()}, [*lines, f"The report is {page}"])


def learn(
    source: SourceArgument,
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The model's file, such as model.json.")],
    study: Study = None,
    game: Game = None,
    column: Columns = None,
    seat: Seat = None,
    include_bots: IncludeBots = False,
    as_json: AsJson = False,
) -> None:
    """Fit a model of how people play, for `mimic` and `predictor`."""
    from framasi.sources import open_source
    from framasi_agents.saving import write_text
    from framasi_lab.analysis import learning
    from framasi_lab.analysis.topics import take_sample

    if out.is_dir() or out.suffix.lower() != ".json":
        raise Mistake(
            f"--out must name a .json file, such as {out / 'model.json' if out.is_dir() else 'model.json'}."
        )
    with output(as_json) as report:
        with progress("Learning", learning.FOLDS + 1) as advance:
            sample = take_sample(open_source(source, study, game, column or []), include_bots, seat)
            learned = learning.learn(sample, advance)
        write_text(out, learned.model.model_dump_json(indent=1) + "\n")
        games = list(dict.fromkeys(role.game for role in learned.model.roles))
        lines = [
            f"Fitted to {counted(learned.decisions, 'decision')} of {counted(learned.people, 'participant')} "
            f"in {counted(len(games), 'game')}."
        ]
        if learned.scores:
            rows = [
                (name, f"{s.log_likelihood:.4f}", f"{s.hit_rate:.1%}") for name, s in learned.scores.items()
            ]
            lines.append(f"On people that it was not fitted to, with each {learned.unit} held out once:")
            lines += aligned([("", "log-likelihood", "hit rate"), *rows])
        else:
            lines.append("With one participant, there is no one else to try it on.")
        document = {
            "model": str(out),
            "decisions": learned.decisions,
            "participants": learned.people,
            "games": games,
            "unit": learned.unit,
            "held_out": {name: score._asdict() for name, score in learned.scores.items()},
            "notes": sample.source.notes,
        }
        report(document, [*lines, *sample.source.notes, f"Play it as mimic({out}) or predictor({out})."])


COMMANDS = (analyze, learn)
