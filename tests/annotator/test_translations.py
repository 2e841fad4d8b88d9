import re
from importlib.resources import files

from babel.messages.pofile import read_po
from django.urls import reverse

PLACEHOLDER = re.compile(r"%\(\w+\)s|%s|\{\w*\}|</?b>")


def test_every_message_is_translated_with_its_placeholders():
    with (files("annotator") / "locale/zh_Hans/LC_MESSAGES/django.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert [message.id for message in messages if message.fuzzy or not message.string] == []
    for message in messages:
        assert set(PLACEHOLDER.findall(message.string)) == set(PLACEHOLDER.findall(message.id))


def test_the_language_follows_the_browser_until_it_is_switched(first):
    def page():
        return first.get(first.url("dashboard"), headers={"Accept-Language": "zh-CN,zh;q=0.9"}).text

    assert "下一步" in page()
    first.post(reverse("set_language"), {"language": "en"})
    assert "What to do next" in page()
