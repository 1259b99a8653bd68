"""Signing in and out, and one's own password."""

import re

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from tierone.desk.admin.staff_accounts import SESSION_LIFE
from tierone.desk.desk import Desk
from tierone.domain.errors import Refused
from tierone.domain.fields import storable
from tierone.domain.records.staff import MIN_PASSWORD, Member, MemberChange, login_of
from tierone.server.console.render import Typed, done, parsed, render
from tierone.server.middleware.auth import COOKIE, SignedIn, TheDesk
from tierone.server.middleware.throttle import Throttle, network_address
from tierone.server.templating import html

PATH = "/console/sign-in"

public = APIRouter()
router = APIRouter(prefix="/console")


class Attempts:
    """A guesser is stopped early, but cannot lock a member out from another address unless they have many."""

    def __init__(self) -> None:
        cause = "Too many attempts to sign in."
        self._by_both = Throttle(5, cause, minutes=5)
        self._by_name = Throttle(20, cause, minutes=5)
        self._by_address = Throttle(100, cause, minutes=5)

    def member(self, desk: Desk, request: Request, name: str, password: str) -> Member | None:
        name, address = str(storable(name))[:200], network_address(request)
        login = login_of(name)
        self._by_address.count(address)
        self._by_both.count(f"{address} {login}")
        self._by_name.count(login)
        if member := desk.staff.by_password(name, str(storable(password))):
            self._by_both.forget(f"{address} {login}")
            self._by_name.forget(login)
        return member


@public.get(PATH)
def sign_in_page(request: Request, desk: TheDesk, next: str = "", link: str = "") -> Response:
    if link and (member := desk.staff.by_link(link)):
        return _enter(request, desk, member, RedirectResponse("/console", 303))
    return _form(desk, next, problem="This link has expired. Use the latest one." if link else "")


@public.post(PATH)
def sign_in(request: Request, desk: TheDesk, form: Typed) -> Response:
    name, following = form.get("name", ""), form.get("next", "")
    try:
        _refuse_other_sites(request)
        if not (member := request.app.state.attempts.member(desk, request, name, form.get("password", ""))):
            raise HTTPException(401, "The name or the password is wrong.")
    except HTTPException as refusal:
        response = _form(desk, following, name, refusal.detail, refusal.status_code)
        response.headers.update(refusal.headers or {})
        return response
    target = following if re.fullmatch(r"/console[/?][!-~]*", following) else "/console"
    return _enter(request, desk, member, RedirectResponse(target, 303))


@router.post("/sign-out")
def sign_out(request: Request, desk: TheDesk) -> Response:
    desk.staff.sign_out(request.cookies[COOKIE])
    response = done(request, PATH)
    response.delete_cookie(COOKIE)
    return response


@router.get("/account")
def account_page(request: Request) -> Response:
    return render(request, "console/account.html", shortest=MIN_PASSWORD)


@router.post("/account")
def change_password(request: Request, desk: TheDesk, session: SignedIn, form: Typed) -> Response:
    member, change = session.member, parsed(MemberChange, {"password": form.get("password", "")})
    if not request.app.state.attempts.member(desk, request, member.name, form.get("current", "")):
        raise Refused("The current password is wrong.")
    desk.staff.change(member.id, change, member.name)
    return _enter(request, desk, member, done(request, "/console/account", "Your password is changed."))


def _refuse_other_sites(request: Request) -> None:
    """There is no session yet to hold a token, so the browser's own word is taken."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site != "same-origin" if site else origin and origin.partition("://")[2] != request.headers.get("host"):
        raise HTTPException(403, "That came from another site. Sign in here.")


def _enter(request: Request, desk: Desk, member: Member, response: Response) -> Response:
    life, secure = round(SESSION_LIFE.total_seconds()), request.url.scheme == "https"
    response.set_cookie(COOKIE, desk.staff.sign_in(member), life, secure=secure, httponly=True, samesite="lax")
    return response


def _form(desk: Desk, following: str, name: str = "", problem: str = "", status: int = 200) -> Response:
    context = {"company": desk.controls.voice().company, "has_staff": bool(desk.staff.all())}
    return html("console/sign_in.html", context | {"next": following, "name": name, "problem": problem}, status)
