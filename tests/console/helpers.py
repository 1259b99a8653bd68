from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from tierone.domain.records.staff import NewMember

PASSWORD = "correct horse battery"
SECRET = "a secret that the site and the desk share"
GIFT_CARDS = "Do you sell gift cards?"
UNKNOWN = "Can I get my initials engraved on the pen?"
ANSWER = "We do not engrave pens or covers. Any engraver can put initials on the metal band of the pen."
URGENT = "This is outrageous! Your useless update wiped my notes, I need them in an hour, and I want to complain now!"


def add_member(desk, name="Alex", role="admin"):
    return desk.staff.add(NewMember(name=name, password=PASSWORD, role=role))


class Browser(TestClient):
    """Asks for pages, and sends forms with the CSRF token that a page gave it."""

    def __init__(self, app, **options):
        super().__init__(app, headers={"Accept": "text/html"}, **options)

    def sign_in(self, name="Alex", password=PASSWORD, **fields):
        return self.post("/console/sign-in", data={"name": name, "password": password, **fields})

    def page(self, path):
        return BeautifulSoup(self.get(path).raise_for_status().text, "lxml")

    def text(self, path):
        return " ".join(self.page(path).main.get_text(" ").split())

    @property
    def csrf(self):
        return self.page("/console/account").find("input", {"name": "csrf"})["value"]

    def submit(self, path, /, **fields):
        return self.post(path, data={"csrf": self.csrf, **fields}, headers={"Accept": "application/json"})

    def do(self, path, /, **fields):
        response = self.submit(path, **fields)
        assert response.status_code == 200, response.text
        return response.json()["location"]
