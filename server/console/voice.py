"""How the agent sounds, with a preview."""

from typing import Annotated

from babel import Locale
from fastapi import APIRouter, Query, Request, Response

from tierone.domain.conversation.notices import TEMPLATES, default_wording
from tierone.domain.conversation.replies import as_letter
from tierone.domain.records.changes import version_of
from tierone.domain.settings.voice import Voice
from tierone.server.console.render import Typed, done, parsed, render, require_same
from tierone.server.middleware.audit import describe_change
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(prefix="/console/voice", dependencies=ADMIN)

_Language = Annotated[str, Query(pattern="^[a-z]{2}$")]
_SAMPLES = {
    "name": "Ann",
    "count": 15,
    "day": "Monday",
    "time": "09:00",
    "zone": "UTC",
    "url": "https://example.com/help",
}
_SAMPLES |= {"question": "Can I pay by invoice?", "words": "Delivery takes three days."}


@router.get("")
def voice_page(request: Request, desk: TheDesk, language: _Language = "en") -> Response:
    voice = desk.controls.voice()
    known = language if language in TEMPLATES else "en"
    return render(
        request,
        "console/voice.html",
        voice=voice,
        version=version_of(voice),
        language=language,
        languages={code: Locale(code).english_name for code in TEMPLATES},
        defaults={name: default_wording(name, known, voice.tone) for name in TEMPLATES["en"]},
        preview=_preview(voice, language),
    )


@router.post("/preview")
def preview_voice(desk: TheDesk, form: Typed, language: _Language = "en") -> dict[str, str]:
    return _preview(_edited(desk.controls.voice(), form, language), language)


@router.post("")
def set_voice(request: Request, desk: TheDesk, form: Typed, language: _Language = "en") -> Response:
    edited = _edited(before := desk.controls.voice(), form, language)
    require_same(form, before, edited)
    describe_change(request, before, desk.controls.set_voice(edited))
    return done(request, f"/console/voice?language={language}", "Saved. It counts from the next message.")


def _edited(voice: Voice, form: dict[str, str], language: str) -> Voice:
    reworded = {name: text for name in TEMPLATES["en"] if (text := form.get(f"notice:{name}", "").strip())}
    fields = {name: form[name] for name in ("company", "agent_name", "signature", "tone") if name in form}
    return parsed(Voice, fields | {"notices": voice.notices | {language: reworded}})


def _preview(voice: Voice, language: str) -> dict[str, str]:
    notices = {name: voice.say(name, language, **_SAMPLES) for name in TEMPLATES["en"]}
    return notices | {
        "mail": as_letter(f"{notices['medium']} {notices['wait_minutes']}", "Ann Example", voice, language)
    }
