"""Reads an ES module, and writes it again without its imports, comments and long names.

It knows named imports and exports only, which is all that the PDA's own scripts use.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from string import ascii_lowercase

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

# A module, and a name at its top level.
Binding = tuple[str, str]

JAVASCRIPT = Language(tree_sitter_javascript.language())
FUNCTIONS = {"function_declaration", "generator_function_declaration"}
DECLARATIONS = {*FUNCTIONS, "class_declaration", "lexical_declaration"}
# Where a node holds the names that it brings into scope, and where a pattern holds its own.
SCOPE_FIELDS = ("parameters", "parameter")
PATTERN_FIELDS = {
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
    "pair_pattern": "value",
    "variable_declarator": "name",
    **dict.fromkeys((*FUNCTIONS, "class_declaration"), "name"),
}
SCOPES = {
    *FUNCTIONS,
    *("arrow_function", "function_expression", "generator_function", "method_definition", "catch_clause"),
    *("statement_block", "for_statement", "for_in_statement"),
}
SHORTHANDS = {"shorthand_property_identifier", "shorthand_property_identifier_pattern"}
# Of the names that are made up: a local one, and one at the top level.
MADE_UP = re.compile(r"[a-z]\d*|\$\w+")
# Tokens that would read as one, and those between which a new line may stand for a semicolon.
WOULD_JOIN = re.compile(r"[\w$/][\w$]|\+\+|--|//|\d\.|<!")
MAY_END_STATEMENT = re.compile(r"""[\w$)\]}"'`/+-][\w$({["'`!~+#*-]""")


class Unsupported(Exception):
    pass


def _text(node: Node | None) -> str:
    assert node and node.text is not None
    return node.text.decode()


def _names_in(pattern: Node | None) -> Iterator[str]:
    """Those that a declaration, a list of parameters or a destructuring binds."""
    if pattern is None:
        return
    if pattern.type == "identifier" or pattern.type in SHORTHANDS:
        yield _text(pattern)
    elif field := PATTERN_FIELDS.get(pattern.type):
        yield from _names_in(pattern.child_by_field_name(field))
    else:
        for child in pattern.named_children:
            yield from _names_in(child)


def _declared_by(scope: Node) -> list[str]:
    patterns = [scope.child_by_field_name(field) for field in SCOPE_FIELDS]
    patterns += [child for child in scope.named_children if child.type in DECLARATIONS]
    if scope.child_by_field_name("kind"):
        patterns.append(scope.child_by_field_name("left"))
    return [name for pattern in patterns for name in _names_in(pattern)]


class Module:
    def __init__(self, name: str, source: str) -> None:
        self.name, self.source = name, source.encode()
        # What runs before it, and what it may load with `import()`.
        self.needs: list[str] = []
        self.loads: list[str] = []
        # By the name here, or outside: the module that it comes from, and its name there.
        self.imports: dict[str, Binding] = {}
        self.exports: dict[str, Binding] = {}
        self.statements: list[Node] = []
        program = Parser(JAVASCRIPT).parse(self.source).root_node
        if program.has_error:
            raise Unsupported(f"{name} has a syntax error.")
        for statement in program.named_children:
            if statement.type in ("import_statement", "export_statement"):
                self._read_link(statement)
            elif statement.type != "comment":
                self.statements.append(statement)
        self.declared = [
            name for one in self.statements if one.type in DECLARATIONS for name in _names_in(one)
        ]
        for found in re.finditer(rb'\bimport\("', self.source):
            literal = program.named_descendant_for_byte_range(found.end() - 1, found.end())
            if literal and literal.type == "string":
                self.loads.append(self.target_of(literal))

    def refuse(self, node: Node) -> Unsupported:
        return Unsupported(f"{self.name}:{node.start_point.row + 1} cannot be bundled: {_text(node)[:60]}")

    def target_of(self, literal: Node) -> str:
        if not _text(literal).startswith(('"./', '"../')):
            raise self.refuse(literal)
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.name), _text(literal)[1:-1]))

    def _read_link(self, statement: Node) -> None:
        if {"default", "*", "namespace_export"} & {child.type for child in statement.children}:
            raise self.refuse(statement)
        if declaration := statement.child_by_field_name("declaration"):
            self.statements.append(declaration)
            self.exports |= {name: (self.name, name) for name in _names_in(declaration)}
            return
        origin = self.name
        if source := statement.child_by_field_name("source"):
            self.needs.append(origin := self.target_of(source))
        table = self.imports if statement.type == "import_statement" else self.exports
        parts = [child for child in statement.named_children if child != source]
        for part in parts:
            if part.type.endswith("_specifier"):
                name = part.child_by_field_name("name")
                table[_text(part.child_by_field_name("alias") or name)] = (origin, _text(name))
            elif part.type in ("import_clause", "named_imports", "export_clause"):
                parts += part.named_children
            elif part.type != "comment":
                raise self.refuse(statement)


class Writer:
    """`names` renames the module's top level, and `address_of` gives what `import()` asks for."""

    def __init__(self, module: Module, names: dict[str, str], address_of: Callable[[str], str]) -> None:
        self._module, self._names, self._address_of = module, names, address_of
        self._written: list[str] = []
        self._end = 0

    def at_once(self) -> str:
        return "".join(self._statement(statement) for statement in self._module.statements)

    def on_demand(self) -> tuple[str, str]:
        """What declares its names and does nothing, and what runs it."""
        declaring, running = [], []
        for statement in self._module.statements:
            code = self._statement(statement)
            if statement.type in FUNCTIONS:
                declaring.append(code)
            elif statement.type in DECLARATIONS:
                names = ",".join(self._names[name] for name in _names_in(statement))
                declaring.append(f"let {names};")
                assigned = re.sub(r"^(const|let)\s?|;$", "", code)
                running.append(
                    f"{names}={code}" if statement.type == "class_declaration" else f"({assigned});"
                )
            else:
                running.append(code)
        return "".join(declaring), "".join(running)

    def _statement(self, statement: Node) -> str:
        self._written, self._end = [], statement.start_byte
        self._write(statement, self._names, 0)
        is_closed = statement.type in FUNCTIONS or self._written[-1] == ";"
        return "".join(self._written) + ("" if is_closed else ";")

    def _write(self, node: Node, names: dict[str, str], locals_so_far: int) -> None:
        kind = node.type
        if kind == "identifier" or kind in SHORTHANDS:
            name = _text(node)
            if name not in names and MADE_UP.fullmatch(name):
                raise self._module.refuse(node)
            short = names.get(name, name)
            self._token(node, short if kind == "identifier" else f"{name}:{short}")
        elif kind == "call_expression" and node.children[0].type == "import":
            self._write_import(node, names, locals_so_far)
        elif kind == "meta_property":
            raise self._module.refuse(node)
        elif kind in ("string", "regex") or not node.child_count:
            if kind != "comment":
                self._token(node, _text(node))
        else:
            if kind in SCOPES and (declared := _declared_by(node)):
                names = names | {name: _local(at) for at, name in enumerate(declared, locals_so_far)}
                locals_so_far += len(declared)
            for child in node.children:
                self._write(child, names, locals_so_far)

    def _write_import(self, call: Node, names: dict[str, str], locals_so_far: int) -> None:
        """An address that is computed must not be relative."""
        keyword, arguments = call.children
        if (target := arguments.named_children[0]).type == "string":
            self._token(call, f'import("{self._address_of(self._module.target_of(target))}")')
        else:
            self._token(keyword, "import")
            self._write(arguments, names, locals_so_far)

    def _token(self, node: Node, text: str) -> None:
        if self._written and (gap := self._module.source[self._end : node.start_byte]):
            meeting = self._written[-1][-1] + text[0]
            if b"\n" in gap and MAY_END_STATEMENT.match(meeting):
                self._written.append("\n")
            elif WOULD_JOIN.match(meeting):
                self._written.append(" ")
        self._written.append(text)
        self._end = node.end_byte


def _local(number: int) -> str:
    lap, letter = divmod(number, len(ascii_lowercase))
    return f"{ascii_lowercase[letter]}{lap or ''}"
