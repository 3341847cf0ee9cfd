"""Joins ES modules into a few files, in which each module still exists once.

Every module keeps its address. One that lies in another's file is served as a stub with its exports,
so a script that is not linked, such as a plug-in's, shares the instance.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count, product
from string import ascii_letters, digits

from game.pda.modules import Binding, Module, Unsupported, Writer

# In place of a name: the function that runs a module.
RUN = ""


def link(
    read: Callable[[str], str], main: str, on_demand: Sequence[str], apart: Sequence[str]
) -> dict[str, str]:
    """The code at each module's address.

    The file of `main` also holds the modules `on_demand`, and runs one when `self.BUNDLED[name]()` is called.
    Those `apart`, and those that are loaded with `import()`, have files of their own.
    """
    linker = _Linker(read, main, on_demand, apart)
    return {name: linker.file(name) for name in linker.modules}


def _address(file: str, target: str) -> str:
    path = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{file}"))
    return path if path.startswith("../") else f"./{path}"


class _Linker:
    def __init__(
        self, read: Callable[[str], str], main: str, on_demand: Sequence[str], apart: Sequence[str]
    ) -> None:
        self.main, self.on_demand = main, on_demand
        self.modules: dict[str, Module] = {}
        wanted = [main, *on_demand, *apart]
        for name in wanted:
            if name not in self.modules:
                module = self.modules[name] = Module(name, read(name))
                wanted += [*module.needs, *module.loads]
        self.homes = dict.fromkeys(self._in_order([main, *on_demand]), main)
        self.waiting = set(self.homes) - set(self._in_order([main]))
        self._house([*apart, *(name for module in self.modules.values() for name in module.loads)])
        letters = (product(digits + ascii_letters, repeat=length) for length in count(1))
        short = ("$" + "".join(one) for some in letters for one in some)
        self.short = {
            (name, declared): next(short)
            for name in self.homes
            for declared in [*self.modules[name].declared, *[RUN] * (name in self.waiting)]
        }

    def _in_order(self, names: Iterable[str], seen: set[str] | None = None) -> list[str]:
        """These with all that they need, as a browser would run them."""
        seen, ordered = set() if seen is None else seen, []
        for name in names:
            if name not in seen:
                seen.add(name)
                ordered += [*self._in_order(self.modules[name].needs, seen), name]
        return ordered

    def _house(self, entries: list[str]) -> None:
        """A module lies in the file of the one entry that needs it, and else in its own."""
        reached = {entry: self._in_order([entry], set(self.homes)) for entry in entries}
        users = Counter(name for names in reached.values() for name in names)
        for entry, names in reached.items():
            self.homes |= {name: entry if users[name] == 1 else name for name in names}

    def _origin(self, module: Module, source: str, name: str) -> Binding:
        """Where what a module imports or exports is declared."""
        if source == module.name:
            return self._origin(module, *module.imports[name]) if name in module.imports else (source, name)
        if name not in self.modules[source].exports:
            raise Unsupported(f"{module.name} imports {name}, which {source} does not export.")
        return self._origin(self.modules[source], *self.modules[source].exports[name])

    def file(self, file: str) -> str:
        roots = [*self.on_demand, file] if file == self.main else [file]
        order = self._in_order([file]) + [name for name in self._in_order(roots) if name in self.waiting]
        held = [self.modules[name] for name in dict.fromkeys(order) if self.homes[name] == file]
        own = self.modules[file]
        exports = {name: self._origin(own, *source) for name, source in own.exports.items()}
        needs = [name for module in held for name in module.needs] if held else [file]
        used = [self._origin(module, *source) for module in held for source in module.imports.values()]
        used += [*exports.values(), *((name, RUN) for name in needs if name in self.waiting)]

        imports: dict[str, set[str]] = {self.homes[name]: set() for name in needs}
        for binding in used:
            imports.setdefault(self.homes[binding[0]], set()).add(self.short[binding])
        imports.pop(file, None)
        code = [
            f'import{{{",".join(sorted(names))}}}from"{_address(file, home)}";'
            for home, names in imports.items()
        ]
        code += [self._code(module) for module in held if module.name in self.waiting]
        if file == self.main:
            runs = (
                f'"{name}":{self.short[name, RUN] if name in self.waiting else "()=>{}"}'
                for name in self.on_demand
            )
            code.append(f"self.BUNDLED={{{','.join(runs)}}};")
        code += [self._code(module) for module in held if module.name not in self.waiting]
        if not held:
            code.append(self._runs([file]))
        passed_on = [f"{self.short[binding]} as {name}" for name, binding in exports.items()]
        for module in held:
            shared = [self._origin(module, *source) for source in module.exports.values()]
            shared += [(module.name, RUN)] * (module.name in self.waiting)
            passed_on += [self.short[binding] for binding in shared if self.homes[binding[0]] == file]
        return "\n".join([*code, f"export{{{','.join(dict.fromkeys(passed_on))}}};"])

    def _runs(self, names: Iterable[str]) -> str:
        return "".join(f"{self.short[name, RUN]}();" for name in names if name in self.waiting)

    def _code(self, module: Module) -> str:
        names = {name: self.short[module.name, name] for name in module.declared}
        names |= {name: self.short[self._origin(module, *source)] for name, source in module.imports.items()}
        writer = Writer(module, names, partial(_address, self.homes[module.name]))
        if module.name not in self.waiting:
            return self._runs(module.needs) + writer.at_once()
        (declaring, running), run = writer.on_demand(), self.short[module.name, RUN]
        # Not an assignment to the name: `BUNDLED` holds the function.
        once = f"if({run}.ran)return;{run}.ran=1;"
        return f"{declaring}function {run}(){{{once}{self._runs(module.needs)}{running}}}"
