"""Customers and conversations."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from tierone.domain.fields import Email
from tierone.domain.records.customers import Profile
from tierone.domain.records.history import CustomerRecord, Summary
from tierone.server.api.parameters import Address, Id
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import ADMIN, TheDesk

router = APIRouter(tags=["customers"])


class Owner(BaseModel):
    email: Email


@router.put("/v1/customers/{email}", dependencies=ADMIN)
def put_customer(desk: TheDesk, email: Address, profile: Profile) -> Profile:
    """Replace the customer's account facts."""
    desk.customers.put(email, profile)
    return profile


@router.get("/v1/customers/{email}")
def export_customer(desk: TheDesk, email: Address) -> CustomerRecord:
    """Everything held on them."""
    return desk.customers.export(email)


@router.delete("/v1/customers/{email}", status_code=204, dependencies=ADMIN)
def erase_customer(desk: TheDesk, email: Address) -> None:
    """Erase them everywhere, with every unverified conversation that claimed their address."""
    desk.erasure.erase(email)


@router.post("/summarise/{email}")
def summarise_customer(desk: TheDesk, email: Address) -> Summary:
    """Their history over all channels."""
    return desk.customers.summarise(email)


@router.get("/v1/conversations/{id}")
def get_conversation(desk: TheDesk, id: Id) -> CustomerRecord:
    """By the `conversation_id` of a reply. This is how an unverified conversation is read."""
    return desk.customers.conversation(id)


@router.delete("/v1/conversations/{id}", status_code=204, dependencies=ADMIN)
def erase_conversation(request: Request, desk: TheDesk, id: Id) -> None:
    """Erase one unverified conversation. Whoever else has or claims its address stays."""
    describe(request, subject=(visitor_id := desk.views.owner_of(id)))
    desk.erasure.erase_conversation(visitor_id)


@router.post("/v1/conversations/{id}/link")
def link_conversation(desk: TheDesk, id: Id, owner: Owner) -> CustomerRecord:
    """Vouch that an unverified conversation is this customer's."""
    desk.customers.link(id, owner.email)
    return desk.customers.export(owner.email)
