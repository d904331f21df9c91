"""Write the page's types from the HTTP API's description. A test fails while they are stale.

python scripts/page_types.py
"""

import json
from typing import Any

from fastapi import FastAPI

from whisperwood.web.app import PAGE
from whisperwood.web.routes import api

TARGET = PAGE / "js" / "server.d.ts"
# The browser has types of its own by the first two names, and the server has two by the name of Verdict.
_RENAMED = {
    "Event": "Happening",
    "Record": "TipRecord",
    "whisperwood__public__market__Verdict": "StoryVerdict",
    "whisperwood__world__patron__forecast__Verdict": "Verdict",
}
_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}


def _type(schema: dict[str, Any], wanted: set[str]) -> str:
    """Adds to `wanted` each named type that it mentions."""
    if "$ref" in schema:
        wanted.add(name := schema["$ref"].rpartition("/")[2])
        return _RENAMED.get(name, name)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " | ".join(dict.fromkeys(_type(choice, wanted) for choice in choices))
    if "enum" in schema or "const" in schema:
        return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if "prefixItems" in schema:
        return f"[{', '.join(_type(item, wanted) for item in schema['prefixItems'])}]"
    if schema["type"] == "array":
        return f"Array<{_type(schema['items'], wanted)}>"
    if "properties" in schema:
        fields = (f"  {name}: {_type(field, wanted)};\n" for name, field in schema["properties"].items())
        return f"{{\n{''.join(fields)}}}"
    if schema["type"] == "object":
        return f"Record<string, {_type(schema['additionalProperties'], wanted)}>"
    return _PLAIN[schema["type"]]


def page_types() -> str:
    app, wanted, written = FastAPI(separate_input_output_schemas=False), set(), {}
    app.include_router(api)
    described = app.openapi()
    routes = [
        f'  "{method.upper()} {path.removeprefix("/api")}": '
        f"{_type(route['responses']['200']['content']['application/json']['schema'], wanted)};\n"
        for path, methods in described["paths"].items()
        for method, route in methods.items()
    ]
    while missing := wanted - written.keys():
        written |= {name: _type(described["components"]["schemas"][name], wanted) for name in missing}
    types = (f"type {_RENAMED.get(name, name)} = {written[name]};\n" for name in sorted(written))
    return f"// Written by scripts/page_types.py.\ntype Routes = {{\n{''.join(routes)}}};\n{''.join(types)}"


if __name__ == "__main__":
    TARGET.write_text(page_types(), encoding="utf-8", newline="\n")
