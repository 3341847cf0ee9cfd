"""A PDA reduced to what it knows. It is strict: a message that does not fit its state fails the test.

Each message type has a method.
"""

from copy import deepcopy


def comparable(snapshot):
    """The snapshot's fields, with the markers by id since their order means nothing."""
    markers = {marker["id"]: marker for marker in snapshot["markers"]}
    assert len(markers) == len(snapshot["markers"])
    fields = {name: value for name, value in snapshot.items() if name != "type"}
    return fields | {"markers": markers, "teammates": _ageless(snapshot["teammates"])}


def _ageless(teammates):
    """By id. A phone counts the ages on by itself."""
    return {one["id"]: {name: one[name] for name in ("name", "latitude", "longitude")} for one in teammates}


class PdaModel:
    def __init__(self):
        self.state = None
        self.heard, self.notices, self.codes = [], [], []

    @property
    def markers(self):
        return self.state["markers"]

    def receive(self, messages):
        self.heard += deepcopy(messages)
        for message in messages:
            assert self.state is not None or message["type"] == "snapshot"
            self.codes += [message["code"]] if "code" in message else []
            getattr(self, "_on_" + message["type"].replace(".", "_"))(message)

    def _on_snapshot(self, message):
        self.state = comparable(message)

    def _on_game(self, message):
        assert message["game"] != self.state["game"]
        self.state["game"] = message["game"]

    def _on_marker_appear(self, message):
        assert message["marker"]["id"] not in self.markers
        self.markers[message["marker"]["id"]] = message["marker"]

    def _on_marker_update(self, message):
        assert self.markers[message["marker"]["id"]] != message["marker"]
        self.markers[message["marker"]["id"]] = message["marker"]

    def _on_marker_disappear(self, message):
        del self.markers[message["id"]]

    def _on_player(self, message):
        self.state |= {name: value for name, value in message.items() if name != "type"}

    def _on_teammates(self, message):
        own_id, teammates = self.state["player"]["id"], self.state["teammates"]
        for start, (north, east, _age) in message.get("moved", {}).items():
            found = [one for key, one in teammates.items() if key.startswith(start)]
            assert len(found) == (0 if own_id.startswith(start) and not found else 1)
            for one in found:
                one["latitude"] = round(one["latitude"] + north / 1e6, 6)
                one["longitude"] = round(one["longitude"] + east / 1e6, 6)
        for key in set(message.get("gone", ())) - {own_id}:
            del teammates[key]
        new = _ageless(one for one in message.get("new", ()) if one["id"] != own_id)
        assert not new.keys() & teammates.keys()
        teammates |= new

    def _on_detector(self, message):
        assert message["signal"] != self.state["signal"]
        self.state["signal"] = message["signal"]

    def _on_geiger(self, message):
        assert message["level"] != self.state.pop("geiger", None)
        if message["level"] is not None:
            self.state["geiger"] = message["level"]

    def _on_notice(self, message):
        self.notices.append(message["text"])

    def _lying(self, message):
        assert message["room"] == self.state["room"]["number"]
        return self.state["room"]["collectibles"]

    def _on_collectible_info(self, message):
        self._lying(message)[:] = message["collectibles"]

    def _on_collectible_taken(self, message):
        self._lying(message)[:] = [one for one in self._lying(message) if one["id"] != message["id"]]

    def _on_collectible_evolve(self, message):
        (lying,) = [one for one in self._lying(message) if one["id"] == message["id"]]
        lying.update(item=message["item"], name=message["name"])

    def _on_collectible_take_self(self, message):
        pass

    def _on_ping(self, message):
        pass

    def _on_error(self, message):
        pass
