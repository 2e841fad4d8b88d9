from queue import Empty

import pytest
from kombu import Connection

from annotator.site.broker import Transport


def test_messages_come_once_in_order_and_leave_nothing_behind(settings, tmp_path):
    settings.HOME = tmp_path
    with Connection(transport=Transport) as broker:
        short, models = (broker.SimpleQueue(name, no_ack=True) for name in ("short", "models"))
        for number in range(12):
            short.put(number)
        (tmp_path / "broker/short/0-emptied-by-a-power-cut").touch()
        with pytest.raises(Empty):
            models.get_nowait()
        assert [short.get(timeout=5).payload for _ in range(12)] == list(range(12))
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
