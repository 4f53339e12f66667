"""When the lesson is offered, and what follows it. The lesson itself is slow to import."""

from unoflip_client.model.plan import Plan
from unoflip_client.model.sentences import Wording

OFFER = "New to UNO Flip? A guided round teaches it in about three minutes."

# What to do after the lesson.
BOTS_FROM_HOME = Wording(
    "Next, try a real one against bots: press p.", "Next, try a real one against bots: type solo."
)
BOTS_BY_COMMAND = Wording(
    "Next, try a real one against bots: run `unoflip solo`.",
    "Next, try a real one against bots: run `unoflip solo --plain`.",
)
BOTS_AT_ONCE = Wording(
    "Next, try a real one against bots: it starts now.",
    "Next, try a real one against bots: it starts now.",
)


def offers_lesson(plan: Plan) -> bool:
    """Whether to offer the lesson: at the first launch, unless friends may be waiting."""
    return plan.ask_name and (plan.start == "home" or plan.hosting.solo)


def after_lesson(plan: Plan) -> Wording:
    """How to get a real game after the lesson that was offered at the start of this plan."""
    return BOTS_FROM_HOME if plan.start == "home" else BOTS_AT_ONCE
