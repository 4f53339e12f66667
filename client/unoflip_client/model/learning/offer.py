"""Who is offered the lesson unasked. It is apart from the lesson, which is slow to import."""

from unoflip_client.model.plan import Plan

OFFER = "New to UNO Flip? A guided round teaches it in about three minutes."


def offers_lesson(plan: Plan) -> bool:
    """At the first launch, unless friends may be waiting."""
    return plan.ask_name and (plan.start == "home" or plan.hosting.solo)


def way_to_bots(plan: Plan, from_home: str) -> str:
    """How the lesson's player gets a real game. Whoever asked for one gets it next."""
    return from_home if plan.start == "home" else "it starts now"
