"""Turn a request into a proposed call, or ask which order it is for. Nothing is called here."""

from tierone.domain.actions.calls import MOST_LISTED, Call, Choice, call_for, choose_order, eligible
from tierone.domain.conversation.account_facts import describe
from tierone.domain.conversation.issues import AskedOrder
from tierone.domain.conversation.turn import Turn
from tierone.domain.policy.escalation import reasons_for
from tierone.domain.records.customers import Order, Profile
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question
from tierone.stores.actions import actions, autonomy
from tierone.stores.conversations import customers
from tierone.stores.sql.tables import CustomerRow

# These say only that no article settles it, which is so for every request.
_NO_OBSTACLE = {"cannot_handle", "low_confidence", "unsupported_claim"}
_SURE = 0.9


def propose_action(turn: Turn, services: Services) -> State:
    request, issue, message = turn.question.request, turn.question.issue, turn.message
    assert request and issue, "only a request on an issue is routed here"
    rule, issue = services.settings.actions[request.name], issue.model_copy(update={"asked_order": None})
    with services.db.read() as session:
        customer = session.get_one(CustomerRow, message.customer_id)
        acted_on, profile = actions.acted_on(session, customer.id, request.name), customers.profile_of(customer)
    if not message.verified or turn.context.lookup_failed:
        why = "their account could not be looked up" if message.verified else "they are unverified"
        return with_question(turn, issue=issue, no_call=f"They ask for {request.name}, but {why}.")
    profile = profile or Profile()
    if not rule.needs_order:
        choice = Choice([], "It has been asked for already." if "" in acted_on else "")
    elif request.order_id:
        free = [one for one in eligible(rule, profile) if one.id == request.order_id and one.id not in acted_on]
        choice = Choice(free, "" if free else f"They chose order {request.order_id}, which it is not for.")
    else:
        choice = choose_order(rule, profile, message.words, issue.order_ids, acted_on)
    # Asking, and acting alone, are for a plain request that no other rule wants a person for.
    is_plain = issue.status == "open" and turn.language == "en" and len(turn.questions) == 1
    is_plain = is_plain and _NO_OBSTACLE.issuperset(reasons_for(turn, services.settings))
    if len(choice.orders) > 1 and is_plain and not issue.asked_for_order:
        return _ask(turn, choice.orders[:MOST_LISTED])
    call = call_for(request.name, rule, customer.email, profile, next(iter(choice.orders), None))
    if not call or choice.why_none or len(choice.orders) > 1:
        unknown = "It is not clear for which order." if len(choice.orders) > 1 else "Their record lacks an argument."
        return with_question(turn, issue=issue, no_call=f"They ask for {request.name}. {choice.why_none or unknown}")
    if is_plain and request.chance >= _SURE and _may_run_alone(turn, call, services):
        call.may_run_alone = True
        return with_question(
            turn, issue=issue, call=call, ending="acknowledgement", answer=turn.say("on_it"), draft=None
        )
    return with_question(turn, issue=issue, call=call)


def _ask(turn: Turn, orders: list[Order]) -> State:
    request, issue = turn.question.request, turn.question.issue
    assert request and issue
    asked = AskedOrder(action=request.name, chance=request.chance, words=turn.message.words[:2_000])
    asked.listed = [one.id for one in orders]
    lines = [turn.say("which_order"), *(f"{number}. {describe(one)}" for number, one in enumerate(orders, 1))]
    issue = issue.model_copy(update={"asked_order": asked, "asked_for_order": True, "awaits_answer": True})
    return with_question(turn, issue=issue, ending="clarification", answer="\n".join(lines), draft=None)


def _may_run_alone(turn: Turn, call: Call, services: Services) -> bool:
    """A message that names an amount may ask for only a part. `record` counts the limits again, under a lock."""
    names_amount = any(one.type == "amount" for one in turn.question.intent.entities)
    if names_amount or turn.question.facts.double_charge or not services.settings.tools_url:
        return False
    with services.db.read() as session:
        return autonomy.allows(session, autonomy.get(session), turn.message.customer_id, call)
