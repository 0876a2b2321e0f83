"""Prints the package's public API from its source, for api/check.

Each parameter, and each choice of an alias, has a line of its own, so that adding one loses no line.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).parent / "python/pick3d"
_MODULES = {path.stem: ast.parse(path.read_text("utf-8")).body for path in _PACKAGE.glob("*.py")}


def _name(node: ast.stmt) -> str:
    match node:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
            return name
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return ""


_DEFINITIONS = {_name(node): node for body in _MODULES.values() for node in body}


def _function(path: str, node: ast.FunctionDef) -> Iterator[str]:
    marks, arguments = "".join(f"@{ast.unparse(it)} " for it in node.decorator_list), node.args
    yield f"{path}: {marks}-> {ast.unparse(node.returns) if node.returns else None}"
    defaults = [None] * (len(arguments.args) - len(arguments.defaults)) + arguments.defaults
    parameters = [
        *((f"{place} ", *it) for place, it in enumerate(zip(arguments.args, defaults, strict=True))),
        *(("* ", *it) for it in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)),
        *([("**", arguments.kwarg, None)] if arguments.kwarg else []),
    ]
    for place, parameter, default in parameters:
        if parameter.annotation and not parameter.arg.startswith("_"):
            yield f"{path}({place}{ast.unparse(parameter)}{f' = {ast.unparse(default)}' if default else ''})"


def _members(path: str, node: ast.ClassDef) -> Iterator[str]:
    for base in node.bases:
        if isinstance(own := _DEFINITIONS.get(ast.unparse(base)), ast.ClassDef):
            yield from _members(path, own)
    for member in node.body:
        name = _name(member)
        # Other constructors are private, and the remaining special methods only serve pickle and repr.
        is_special = name in ("__getitem__", "__contains__", "__iter__", "__len__", "__bool__", "__eq__")
        if (name and not name.startswith("_")) or is_special or (path, name) == ("Scene", "__init__"):
            yield from _lines(f"{path}.{name}", member)


def _choices(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right):
            return _choices(left) + _choices(right)
        case ast.Subscript(ast.Name("Literal"), ast.Tuple(values)):
            return values
    return [node]


def _lines(path: str, node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.ClassDef():
            yield f"{path}: class"
            yield from _members(path, node)
        case ast.FunctionDef():
            yield from _function(path, node)
        case ast.AnnAssign(annotation=annotation, value=value):
            yield from (f"{path}: {ast.unparse(choice)}" for choice in _choices(value or annotation))
        case ast.Assign(value=ast.Call(func=ast.Subscript(slice=kind))):
            yield f"{path}: {ast.unparse(kind)}"


def _exported(module: str, prefix: str) -> Iterator[str]:
    [names] = (it.value for it in _MODULES[module] if isinstance(it, ast.Assign) and _name(it) == "__all__")
    for name in ast.literal_eval(names):
        yield from (
            _exported(name, f"{name}.") if name in _MODULES else _lines(prefix + name, _DEFINITIONS[name])
        )


print(*sorted(set(_exported("__init__", ""))), sep="\n")
