import json

import pytest
from django.test import Client

from annotator.actions.tokens import create_token


class Script:
    """Someone's script: it has their token, and no session."""

    def __init__(self, person, **options):
        self.secret = create_token(person.user, "a script", days=None, **options)
        headers = {"Authorization": f"Bearer {self.secret}"}
        self.client = Client(enforce_csrf_checks=True, headers=headers)
        self.root = f"/api/projects/{person.project.slug}/"

    def send(self, method, address, body=None, status=200):
        address = address if address.startswith("/") else self.root + address
        content = "" if body is None else json.dumps(body)
        response = self.client.generic(method, address, content, "application/json")
        assert response.status_code == status, response.getvalue().decode()
        is_json = response.get("Content-Type") == "application/json"
        return response.json() if is_json else response.getvalue().decode()

    def get(self, address, status=200):
        return self.send("GET", address, status=status)

    def post(self, address, status=200, **body):
        return self.send("POST", address, body, status)

    def put(self, address, status=200, **body):
        return self.send("PUT", address, body, status)

    def list(self, address):
        return self.get(address)["results"]


@pytest.fixture
def script():
    return Script
