"""Turns a Struct into a JSON Schema for a model, and a model's text into that Struct."""

import json
import re
from functools import cache
from typing import Any, TypeVar

import msgspec

_T = TypeVar("_T")
# Some chat templates write the opening tag themselves, so that the reply has only the closing one.
_THINKING = re.compile(r"\s*<think>.*?</think>|(?!\s*\{).*?</think>(?=\s*[{`])", re.DOTALL)
_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_SURROGATE = re.compile("[\ud800-\udfff]")


@cache
def schema_of(answer_type: type) -> dict[str, Any]:
    """Build a schema with references inlined and objects closed, which every provider accepts."""
    schema = msgspec.json.schema(answer_type)
    definitions: dict[str, Any] = schema.pop("$defs")

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        node = dict(definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node)
        node.pop("title", None)
        if "enum" in node:
            node["type"] = "string"
        if "items" in node:
            node["items"] = plain(node["items"])
        if "properties" in node:
            node["properties"] = {name: plain(each) for name, each in node["properties"].items()}
            node["additionalProperties"] = False
        return node

    return plain(schema)


def without_limits(schema: dict[str, Any]) -> dict[str, Any]:
    """Remove the bounds on numbers, strings and lists, which Anthropic refuses."""
    node = {keyword: each for keyword, each in schema.items() if keyword not in _LIMITS}
    if "items" in node:
        node["items"] = without_limits(node["items"])
    if properties := node.get("properties"):
        node["properties"] = {name: without_limits(each) for name, each in properties.items()}
    return node


def decode(text: str, answer_type: type[_T]) -> _T:
    """Decode a model's text, and raise ValueError if it misses the schema."""
    try:
        return msgspec.convert(_tidied(_object_in(text), schema_of(answer_type)), answer_type)
    except (msgspec.ValidationError, RecursionError) as error:
        raise ValueError(str(error)) from error


def _object_in(text: str) -> object:
    """Find the JSON object. Some models think aloud first, or wrap it in a fence or in prose."""
    thinking = _THINKING.match(text)
    start = text.find("{", thinking.end() if thinking else 0)
    if start < 0:
        raise ValueError("the answer holds no JSON object")
    return json.JSONDecoder(strict=False).raw_decode(text, start)[0]


def _tidied(value: Any, schema: dict[str, Any]) -> Any:
    """Put enum values in lower case, as older models may not, and make all text encodable."""
    kind = type(value).__name__
    if kind == "str":
        return value.lower() if "enum" in schema else _SURROGATE.sub("\ufffd", value)
    if kind == "list":
        return [_tidied(each, schema.get("items", {})) for each in value]
    if kind == "dict":
        return {
            name: _tidied(each, schema.get("properties", {}).get(name, {}))
            for name, each in value.items()
        }
    return value
