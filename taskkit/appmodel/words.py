"""The words that taskkit ships: those of one app, and the cues that put a likely button first."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict

from taskkit.appmodel.calls import names_in
from taskkit.appmodel.facts import Slot
from taskkit.appmodel.file_checks import check_words
from taskkit.appmodel.format import AppModel, Words
from taskkit.base.files import in_any_case
from taskkit.base.jsonfile import Model, validate
from taskkit.base.names import snake, words
from taskkit.base.resources import bundled
from taskkit.base.tomlfile import read_toml
from taskkit.phone.records import Control
from taskkit.workspace.apps import App, Language
from taskkit.workspace.layout import Layout


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is no regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_check_pattern)]


class Cues(BaseModel):
    """Patterns from `generators/goals.<language>.toml`. They order what is tried, and exclude nothing."""

    confirms: Pattern
    deletes: Pattern
    opens_more: Pattern
    texts: dict[str, Any]

    def is_a_yes(self, control: Control) -> bool:
        return matches(self.confirms, control.label) or (not control.text and "check" in words(control.icon))

    @property
    def kinds(self) -> list[str]:
        """What a field can be for."""
        return ["number", *self.texts]


class _AppWords(BaseModel):
    """`generators/apps/<app>.toml`"""

    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    zh: Words = Words()
    en: Words = Words()


def generator_folders(layout: Layout) -> list[Path]:
    """A file in the workspace's generators/ takes the place of the bundled one of its name."""
    return [layout.root / "generators", bundled("generators")]


def generator_file(layout: Layout, name: str) -> Path | None:
    files = (in_any_case(folder / name) for folder in generator_folders(layout))
    return next(filter(Path.is_file, files), None)


def read_generator(layout: Layout, name: str, model: type[Model]) -> Model:
    return validate(read_toml(generator_file(layout, name) or generator_folders(layout)[0] / name), model)


def cues_of(layout: Layout, app: App) -> Cues:
    return read_generator(layout, f"goals.{app.language}.toml", Cues)


def words_for(layout: Layout, app: App, model: AppModel | None) -> dict[Language, Words]:
    """Those of the app's model, over those that taskkit ships for the app."""
    words: dict[Language, Words] = {"zh": Words(), "en": Words()}
    if file := generator_file(layout, f"apps/{app.id}.toml"):
        document = read_toml(file)
        shipped = validate(document, _AppWords)
        words = {"zh": shipped.zh, "en": shipped.en}
        kinds = cues_of(layout, app).kinds
        for language, each in words.items():
            check_words(document, (language,), each, kinds)
    own = model.words if model else {}
    return {language: own.get(language, Words()).over(each) for language, each in words.items()}


def words_in_use(words: Words, model: AppModel) -> Words:
    """Those that are about something in the model."""
    arguments = {each.name: {argument.name for argument in each.arguments} for each in model.operations}
    paths = [each.name for each in model.values]
    paths += [f"{each.path}.{field.name}" for each in model.collections for field in each.fields]
    made = [effect for each in model.operations for effect in each.effects]
    paths += [f"{effect.path}.{field}" for effect in made for field in ("", *effect.fields)]
    endings = [f".{'.'.join(Slot('set', path).keys)}" for path in paths]
    lists = {each.name for each in model.collections} | {snake(each.rpartition(".")[2]) for each in endings}
    return Words(
        nouns={name: noun for name, noun in words.nouns.items() if name in lists},
        fields={
            name: field
            for name, field in words.fields.items()
            if any(each.endswith(f".{name}") for each in endings)
        },
        operations={
            name: fitting
            for name, clauses in words.operations.items()
            if name in arguments
            and (fitting := [each for each in clauses if names_in(each) <= arguments[name]])
        },
    )


def matches(pattern: str, text: str) -> bool:
    return bool(text) and re.search(pattern, text, re.IGNORECASE) is not None


def without(patterns: Sequence[str], text: str) -> str:
    for pattern in patterns:
        text = re.sub(pattern, "", text.strip(), flags=re.IGNORECASE)
    return text.strip()
