import pytest

from tierone.domain.learning.sources import Source

LAMPS = {
    "Turn on away mode": "Open the app, choose Scenes and switch on Away. The lamps then light up at random.",
    "Pair a lamp": "Hold the lamp's button until it blinks, then choose Add in the app.",
    "Lock the dimmer": "Press the ring three times. A padlock appears on the dial.",
    "Postage": "Parcels within the EU arrive in four days, and postage is free.",
    "Fault F14": "Fault F14 means that the bulb is loose. Screw it in firmly.",
    "Fault F30": "Fault F30 means that the lamp is too hot. Let it cool for an hour.",
    "Replace the bulb of the Luna": "Twist off the Luna's shade and pull the old bulb straight up.",
    "Clean the Luna": "Wipe the Luna's paper shade with a dry brush only.",
    "Clean the Sirius": "Rinse the Sirius's glass globe in warm water and dry it.",
    "Guarantee for the Luna": "The guarantee on the Luna lasts two years.",
    "Guarantee for the Sirius": "The guarantee on the Sirius lasts seven years.",
    "Ways to pay": "We take credit cards and bank transfers, but no cash.",
}


@pytest.fixture
def lamp_shop(open_desk):
    """A desk whose few short articles differ by a code, a model or a direction."""
    desk = open_desk(sample=False)
    for title, text in LAMPS.items():
        key = title.lower().replace(" ", "-")
        desk.knowledge.put(Source(id=key, title=title, text=text, url=f"https://lamps.example/{key}"))
    return desk
