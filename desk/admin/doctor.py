"""Checks of what the desk stands on, which need no open desk."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from difflib import get_close_matches
from functools import partial

from tierone.domain.errors import ModelFailed
from tierone.domain.records.checks import Check, checked
from tierone.domain.settings.settings import Settings, revealed
from tierone.models.remote.caller import ModelCaller
from tierone.models.text.embedder import load_embedder
from tierone.models.text.entailment import load_entailment
from tierone.models.text.reranker import load_reranker
from tierone.stores.conversations.hindsight import Memory
from tierone.stores.conversations.lookup import AccountLookup

_FORMS = {"json_schema": "", "json_object": " in JSON mode", "text": ", with neither a strict schema nor JSON mode"}


def check_spelling(variables: Iterable[str]) -> Iterator[Check]:
    """A misspelt variable is ignored, and its setting quietly keeps the default."""
    known = [name.upper() if name.startswith("groq_") else f"TIERONE_{name.upper()}" for name in Settings.model_fields]
    bare = {name.removeprefix("TIERONE_"): name for name in known}
    for variable in sorted(variables):
        name = variable.upper().partition("__")[0]
        if name.startswith(("TIERONE_", "GROQ_")) and name not in known:
            for meant in get_close_matches(name.removeprefix("TIERONE_"), bare, n=1, cutoff=0.8):
                yield Check(name="settings", ok=False, detail=f"{variable} is no setting. Did you mean {bare[meant]}?")


def check_embedder(settings: Settings) -> Check:
    def probe() -> str:
        size = load_embedder(settings.embedder, settings.embedder_file).size
        reranker = (
            f"The reranker is {settings.reranker}." if load_reranker(settings.reranker) else "There is no reranker."
        )
        return f"{settings.embedder}, with vectors of {size}. {reranker}"

    return checked("embedder", probe)


def check_services(settings: Settings) -> Iterator[Check]:
    yield checked("model", partial(_model, settings), "Until that is mended, the local models answer.")
    if settings.has_remote_model:
        yield checked("support", partial(_support, settings), "Until then, drafts are checked by their words alone.")
    if url := settings.lookup_url:
        remedy = "Check TIERONE_LOOKUP_URL and TIERONE_LOOKUP_TOKEN. Until then, verified customers go to staff."
        yield checked("look-up", partial(_lookup, url, revealed(settings.lookup_token)), remedy)
    if url := settings.hindsight_url:
        remedy = "Check TIERONE_HINDSIGHT_URL and TIERONE_HINDSIGHT_API_KEY. The copy catches up by itself."
        yield checked("hindsight", partial(_hindsight, url, revealed(settings.hindsight_api_key)), remedy)


def _model(settings: Settings) -> str:
    if not settings.has_remote_model:
        return "Local models only. Set GROQ_API_KEY or TIERONE_MODEL_URL to have answers written for each customer."
    with closing(ModelCaller(settings)) as caller:
        if not caller.probe():
            raise ModelFailed(f"{settings.model} answers, but not in the JSON that was asked for: try another model")
    who = f"{caller.service.name} accepts the {'request' if settings.model_url else 'key'}"
    return f"{who}, and {settings.model} answers{_FORMS[caller.form]}."


def _support(settings: Settings) -> str:
    means = settings.entailment if load_entailment(settings.entailment) else "their words alone"
    return f"Drafts are checked by {means}."


def _lookup(url: str, token: str | None) -> str:
    with closing(AccountLookup(url, token)) as lookup:
        if lookup.profile("doctor@example.com"):
            return "It answers, but has a profile for the made-up doctor@example.com. It should answer 404."
    return "It answers that it has no doctor@example.com. A wrong path would look the same, so try a real customer."


def _hindsight(url: str, api_key: str | None) -> str:
    Memory(url, api_key, secret="").check()
    return "It answers."
