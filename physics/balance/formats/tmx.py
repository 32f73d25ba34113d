"""Tiled's XML files, to and from the shape of its JSON files, so that one reader and one writer serve both."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from bclone.traces.errors import InputError

SHAPES = ("polygon", "polyline", "text", "ellipse", "capsule", "point")

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_MOST_TAGS = 1_200_000


def from_xml(text: str, tags: tuple[str, ...]) -> dict[str, Any]:
    """A map, a tileset or a template, whichever `tags` allows."""
    if text.count("<") > _MOST_TAGS:
        raise InputError("the map has too many elements. In Tiled, set its tile layer format to CSV.")
    try:
        root = fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError(
            "the file declares XML entities, which no Tiled map needs. Save it again from Tiled."
        ) from None
    except ParseError as error:
        raise InputError(f"this is not valid XML: {error}.") from None
    if root.tag not in tags:
        raise InputError(f"this XML file holds <{root.tag[:40]}>, and should hold Tiled's <{'> or <'.join(tags)}>.")
    if root.tag == "template":
        return {child.tag: _node(child) for child in root}
    return _node(root)


def _node(element: Element) -> dict[str, Any]:
    node: dict[str, Any] = dict(element.attrib)
    node["properties"] = _properties(element)
    node["layers"] = [_node(child) | {"type": _LAYERS[child.tag]} for child in element if child.tag in _LAYERS]
    for tag in ("tileset", "tile", "object"):
        node[f"{tag}s"] = [_node(child) for child in element.findall(tag)]
    for child in element:
        if child.tag in SHAPES:
            corners = [dict(zip("xy", each.split(","), strict=True)) for each in child.get("points", "").split()]
            node[child.tag] = corners or True
        elif child.tag == "tileoffset":
            node["tileoffset"] = child.attrib
        elif child.tag == "image":
            node |= {f"image{side}": child.get(side) for side in ("width", "height")}
    if element.tag == "tile" and node["layers"]:
        node["objectgroup"] = node["layers"][0]
    if (data := element.find("data")) is not None:
        node |= data.attrib
        node["chunks"] = [{**chunk.attrib, "data": _data(chunk, node)} for chunk in data.findall("chunk")]
        node["data"] = _data(data, node)
    return node


def _properties(element: Element) -> dict[str, Any]:
    """One of a custom class holds further ones."""
    found = element.findall("properties/property")
    return {each.attrib["name"]: _properties(each) or each.attrib.get("value") or each.text or "" for each in found}


def _data(element: Element, layer: dict[str, Any]) -> str | list[str]:
    if layer.get("encoding") == "base64":
        return element.text or ""
    if "encoding" in layer:
        return (element.text or "").replace(",", " ").split()
    return [tile.get("gid", "0") for tile in element.findall("tile")]


def to_xml(tiled: dict[str, Any]) -> str:
    """For the maps that `tiled_map` makes."""
    root = Element("map", _attributes(tiled, "type"))
    properties = SubElement(root, "properties")
    for entry in tiled["properties"]:
        SubElement(properties, "property", _attributes(entry))
    for entry in tiled["tilesets"]:
        tileset = SubElement(root, "tileset", _attributes(entry, "image", "imagewidth", "imageheight"))
        image = {"source": entry["image"], "width": entry["imagewidth"], "height": entry["imageheight"]}
        SubElement(tileset, "image", _attributes(image))
        tileset.extend(Element("tile", _attributes(tile)) for tile in entry["tiles"])
    for entry in tiled["layers"]:
        layer, width = SubElement(root, "layer", _attributes(entry, "type", "visible")), entry["width"]
        rows = (",".join(map(str, entry["data"][at : at + width])) for at in range(0, len(entry["data"]), width))
        SubElement(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"
    indent(root, " ")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def _attributes(node: dict[str, Any], *skipped: str) -> dict[str, str]:
    plain = {key: value for key, value in node.items() if key not in skipped and not isinstance(value, list)}
    return {key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in plain.items()}
