"""Naming the language of a text that is not English."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from tierone.domain.conversation.notices import TEMPLATES

# Common languages with no notices compete too, so that a message in one of them is not taken for a neighbour's.
_OTHERS = ("ru", "uk", "tr", "ar", "hi", "ko", "el", "he", "th", "vi", "id", "cs", "ro", "hu", "fi", "da")
_SURE = 0.6


def language_of(text: str) -> str:
    """Gives an ISO 639-1 code, or `und` where it is English or not clear."""
    language, chance = _identifier().classify(text[:1_000])
    return str(language) if chance >= _SURE and language != "en" else "und"


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([*TEMPLATES, *_OTHERS])
    return identifier
