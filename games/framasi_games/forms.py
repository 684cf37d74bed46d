"""Several questions answered together, and any question rebuilt from its description."""

import random
from collections.abc import Callable, Mapping
from typing import Any

from framasi_games.errors import USER_FAULTS, IllegalAction, listing
from framasi_games.questions import Choice, Mix, Number, Question, Text
from framasi_games.values import Json, plain

FORM_ATTEMPTS = 1000


class Form(Question):
    """Several questions answered together. `check` gets the answers, and refuses with a message or False."""

    kind = "form"
    _takes_some = False

    def __init__(
        self,
        fields: Mapping[str, Question],
        check: Callable[[dict[str, Any]], str | bool | None] | None = None,
        *,
        name: str = "action",
        text: str = "",
        default: object = None,
    ) -> None:
        self.fields = {plain(str(key)): field for key, field in fields.items()}
        if not fields or any(isinstance(f, Form) or not isinstance(f, Question) for f in fields.values()):
            raise ValueError("a form needs at least one field, each a Choice, Number, Text or Mix")
        self._check = check
        super().__init__(name, text, default, {key: field.default for key, field in self.fields.items()})

    @classmethod
    def _partial(cls, fields: Mapping[str, Question]) -> "Form":
        """A ticking net's choices, of which an act may set any."""
        form = cls(fields)
        form._takes_some = True
        return form

    def validate(self, action: object) -> Json:
        given = set(action) if isinstance(action, Mapping) else set()
        if not isinstance(action, Mapping) or not (
            given and given <= set(self.fields) if self._takes_some else given == set(self.fields)
        ):
            raise IllegalAction(f"The answer must be a map of exactly these fields: {listing(self.fields)}.")
        answers = {}
        for key, field in self.fields.items():
            try:
                if key in action:
                    answers[key] = field.validate(action[key])
            except IllegalAction as error:
                raise IllegalAction(f"{key}: {error}") from None
        if objection := self._objection(answers):
            raise IllegalAction(objection)
        return answers

    def sample(self, rng: random.Random) -> Json:
        for _ in range(FORM_ATTEMPTS):
            answers = {key: field.sample(rng) for key, field in self.fields.items()}
            if not self._objection(answers):
                return answers
        return self.default

    def _objection(self, answers: Json) -> str | None:
        try:
            verdict = self._check(self._for_game(answers)) if self._check else None
        except USER_FAULTS as error:
            verdict = f"The answers could not be checked: {error}"
        if isinstance(verdict, str):
            return verdict or None
        return None if verdict is None or verdict else "These answers do not fit together."

    def _for_game(self, action: Json) -> Any:
        return {key: self.fields[key]._for_game(answer) for key, answer in action.items()}

    def _details(self) -> dict[str, Json]:
        fields = {key: {**field.describe(), "name": key} for key, field in self.fields.items()}
        return {
            "fields": fields,
            "checked": self._check is not None,
            **({"partial": True} if self._takes_some else {}),
        }


def from_description(description: Mapping[str, Json]) -> Question:
    """Rebuild a question from a state, all but a form's check."""
    common = {key: description[key] for key in ("name", "text", "default") if key in description}
    match description["kind"]:
        case "choice" if description.get("mixable"):
            return Choice._mixable(description["options"], description["name"], description["default"])
        case "choice":
            return Choice(description.get("labels") or description["options"], **common)
        case "mix":
            return Mix(description.get("labels") or description["options"], **common)
        case "number":
            return Number(*(description[key] for key in ("low", "high", "step", "snap")), **common)
        case "text":
            return Text(description["max_length"], **common)
        case "form":
            fields = {key: from_description(field) for key, field in description["fields"].items()}
            return Form._partial(fields) if description.get("partial") else Form(fields, **common)
    raise ValueError(f"this version knows no question of the kind {description['kind']!r}")
