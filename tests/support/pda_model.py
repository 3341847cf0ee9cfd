"""A PDA reduced to what it knows. It is strict: a message that does not fit its state fails the test.

Each message type has a method.
"""

from copy import deepcopy

from world.geo.cells import cell_at


def comparable(snapshot):
    """The snapshot's fields, with the markers by id since their order means nothing."""
    markers = {marker["id"]: marker for marker in snapshot["markers"]}
    assert len(markers) == len(snapshot["markers"])
    fields = {name: value for name, value in snapshot.items() if name != "type"}
    return fields | {"markers": markers, "teammates": _ageless(snapshot["teammates"])}


def _ageless(teammates):
    """By id. A phone counts the ages on by itself."""
    return {one["id"]: {name: one[name] for name in ("name", "latitude", "longitude")} for one in teammates}


def assert_true_part(part, whole):
    """A client that is sent less has all of the whole snapshot, but for the circles outside its cells."""
    cells = part["view"]["cells"]
    expected = {
        key: marker
        for key, marker in whole["markers"].items()
        if cells is None or not is_circle(marker) or cell_at(marker["latitude"], marker["longitude"]) in cells
    }
    untagged = {
        key: {name: value for name, value in marker.items() if name not in ("tag", "cell")}
        for key, marker in part["markers"].items()
    }
    assert untagged == expected
    assert all(("cell" in marker) == is_circle(marker) for marker in part["markers"].values())
    others = {name: value for name, value in part.items() if name not in ("gameTag", "view", "counts")}
    assert others | {"markers": None} == whole | {"markers": None}


def is_circle(marker):
    return marker["kind"] == "artifact" and marker["radiusMeters"] > 0


class PdaModel:
    def __init__(self):
        self.state, self.snapshots = None, 0
        self.heard, self.notices, self.codes = [], [], []

    @property
    def markers(self):
        return self.state["markers"]

    @property
    def cursor(self):
        if not self.state or "view" not in self.state:
            return ""
        return self.state.get("gameTag", "") + "".join(marker["tag"] for marker in self.markers.values())

    def receive(self, messages):
        self.heard += deepcopy(messages)
        for message in messages:
            assert self.state is not None or message["type"] == "snapshot"
            self.codes += [message["code"]] if "code" in message else []
            getattr(self, "_on_" + message["type"].replace(".", "_"))(message)

    def _on_snapshot(self, message):
        self.snapshots += 1
        snapshot = dict(message)
        if "game" not in snapshot:
            assert snapshot["gameTag"] == self.state["gameTag"]
            snapshot["game"] = self.state["game"]
        if "gone" in snapshot:
            held = {marker["tag"]: marker for marker in self.markers.values()}
            for tag in snapshot.pop("gone"):
                assert held.pop(tag, None) or tag == self.state["gameTag"]
            snapshot["markers"] = [*held.values(), *snapshot["markers"]]
        self.state = comparable(snapshot)

    def _on_view(self, message):
        assert message["view"] != self.state["view"]
        self.state["view"] = message["view"]

    def _on_counts(self, message):
        assert all(self.state["counts"].get(key, 0) != count for key, count in message["counts"].items())
        counts = self.state["counts"] | message["counts"]
        self.state["counts"] = {key: count for key, count in counts.items() if count}

    def _on_game(self, message):
        assert message["game"] != self.state["game"]
        self.state["game"] = message["game"]
        self.state.pop("gameTag", None)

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

    def _on_sos(self, message):
        self.state["sos"] = message["sos"]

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
