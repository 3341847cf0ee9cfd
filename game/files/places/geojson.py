"""Reads GeoJSON and uMap backups. The geometry gives the position, whatever the properties say."""

import json
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from game.files.places.collector import MAX_DEPTH, MAX_POINTS, Collector, label
from game.files.places.parts import Parts
from game.files.places.projection import Locate, locator
from game.files.places.values import BadValue
from game.files.places.vocabulary import fields_of
from game.files.places.wording import with_flag
from world.files.checking import shown
from world.files.text import File


def read_geojson(file: File, collector: Collector) -> None:
    document = _parse(collector.decode(file, usual="utf-8"), collector)
    features = _layered_features(document, collector)
    if len(features) > 2 * MAX_POINTS:
        collector.refuse_count()
    named = _crs_name(document)
    if named and collector.options.crs:
        note = _("The file names its own coordinate system, so the one that you gave is not used.")
        collector.note(with_flag(note, "--crs"))
    default = named or collector.options.crs
    locators: dict[str, Locate] = {}
    word, empty = _("feature %(number)s"), _("a feature with no position")
    for number, (layer, feature) in enumerate(features, 1):
        collector.layer = layer
        where = word % {"number": number}
        with collector.reading(where):
            if not isinstance(feature, dict) or not ("geometry" in feature or "type" in feature):
                raise BadValue(_("this is not a GeoJSON feature."))
            is_feature = "geometry" in feature or feature["type"] == "Feature"
            geometry = feature.get("geometry") if is_feature else feature
            crs = _crs_name(geometry) or _crs_name(feature) or default
            if crs not in locators:
                locators[crs] = locator(crs, collector)
            parts = Parts()
            if geometry is not None:
                parts.add_geojson(geometry, locators[crs])
            parts.hand_over(where, _fields(feature.get("properties")), collector, empty)


def _parse(text: str, collector: Collector) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        # Otherwise the last would win in silence.
        if len(members) < len(pairs):
            for key, value in pairs:
                if members[key] is not value and members[key] != value:
                    collector.refuse("", _("the key %(key)s is given twice.") % {"key": shown(key)})
        return members

    try:
        return json.loads(text, strict=False, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        collector.refuse(
            _("line %(number)s") % {"number": error.lineno},
            _("this is not valid JSON: %(cause)s.") % {"cause": error.msg},
        )
    except RecursionError:
        collector.refuse_depth()
    except ValueError:
        collector.refuse("", _("a number in it is too long."))


def _layered_features(document: Any, collector: Collector) -> list[tuple[str, Any]]:
    if not (isinstance(document, dict) and document.get("type") == "umap"):
        return [("", feature) for feature in _features(document, collector)]
    # A backup's own geometry is only the centre of the map.
    return list(_umap_features(document.get("layers", []), collector))


def _umap_features(layers: Any, collector: Collector, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if depth > MAX_DEPTH:
        collector.refuse_depth()
    if not isinstance(layers, list) or not all(isinstance(layer, dict) for layer in layers):
        collector.refuse("", _("this is not GeoJSON: it has no list of features."))
    for number, layer in enumerate(layers, 1):
        # Each version of uMap has its own key.
        given = (layer.get(key) for key in ("_umap_options", "_storage", "properties"))
        options = next((one for one in given if isinstance(one, dict)), {})
        where = _("layer %(number)s") % {"number": number}
        name = label(_text(options.get("name")))
        if layer.get("features"):
            yield from ((name or where, feature) for feature in _features(layer, collector))
        elif isinstance(remote := options.get("remoteData"), dict) and remote.get("url"):
            collector.leave_out(where, _("a network link, which is never fetched"), name)
        yield from _umap_features(layer.get("layers") or [], collector, depth + 1)


def _features(document: Any, collector: Collector) -> list[Any]:
    if isinstance(document, list):
        return document
    if isinstance(document, dict):
        if isinstance(document.get("features"), list):
            return list(document["features"])
        if "features" not in document and "type" in document:
            return [document]
    collector.refuse("", _("this is not GeoJSON: it has no list of features."))


def _crs_name(holder: Any) -> str:
    crs = holder.get("crs") if isinstance(holder, dict) else None
    if isinstance(crs, dict) and isinstance(properties := crs.get("properties"), dict):
        crs = properties.get("name") or properties.get("code") or crs
    return _text(crs)


def _fields(properties: Any) -> dict[str, str]:
    if not isinstance(properties, dict):
        return {}
    return fields_of({key: _text(value) for key, value in properties.items()})


def _text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else shown(value)
