"""Which names of a notebook are computed from which, as far as reading its code can tell."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterator

_LIBRARIES = ("linbook", "sklearn", "statsmodels", "imblearn")
_HARMLESS = (
    *("linbook.datasets", "linbook.explore", "linbook.figures", "sklearn.datasets"),
    "linbook.maths.least_squares.with_ones",
)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_GROWING = {"append", "extend", "insert", "update", "add", "setdefault"}


class References:
    def __init__(self, statements: list[ast.stmt], own_modules: Collection[str] = ()) -> None:
        """The code of the student's `own_modules` is among the statements."""
        self._uses: dict[str, set[str]] = defaultdict(set)
        self._makers: dict[str, list[ast.stmt]] = defaultdict(list)
        self._order = {statement: position for position, statement in enumerate(statements)}
        self._imports: dict[str, str] = {}
        self._stars: list[str] = []
        self._own_modules = own_modules
        for statement in statements:
            self._add(statement)

    @property
    def names(self) -> set[str]:
        return self._makers.keys() | self._imports.keys()

    def makers(self, names: Collection[str], stop_at: Collection[str] = ()) -> list[ast.stmt]:
        """The statements that give these names their values, in order."""
        found = {tree for name in self._reach(names, stop_at)[0] for tree in self._makers[name]}
        return sorted(found, key=self._order.__getitem__)

    def borrowed(self, names: Collection[str]) -> set[str]:
        """The parts of the libraries that the named values or functions rest on."""
        return {
            name
            for name in self._reach(names)[1]
            if name.partition(".")[0] in _LIBRARIES and not name.startswith(_HARMLESS)
        }

    def may_be_changed_by(self, names: Collection[str], later: list[ast.stmt]) -> bool:
        """Whether later code rebinds what these names rest on, or gets hold of any of its data."""
        basis = self._reach(names)[0]
        data = {name for name in basis if not isinstance(self._makers[name][-1], _SCOPES)}
        after = References(later)
        mentioned = {name.partition(".")[0] for tree in later for name in _free_names(tree)}
        return bool(
            after._stars or after.names & (basis | self._imports.keys()) or mentioned & data
        )

    def _reach(self, names: Collection[str], stop_at: Collection[str] = ()) -> tuple[set[str], ...]:
        """The notebook's own names, and the imported ones, on which these rest."""
        own, imported, seen, waiting = set(), set(), set(), list(names)
        while waiting:
            if (dotted := waiting.pop()) in seen:
                continue
            seen.add(dotted)
            root, dot, rest = dotted.removeprefix(":").partition(".")
            if dotted.startswith(":") and root in self._own_modules:
                inner = rest.partition(".")[0]
                own |= {inner} & self._makers.keys()
                waiting += [*self._uses.get(inner, ()), rest]
            elif dotted.startswith(":"):
                imported.add(dotted[1:])
            elif root in stop_at:
                continue
            elif root in self._imports:
                waiting.append(f":{self._imports[root]}{dot}{rest}")
            elif root in self._makers:
                own.add(root)
                waiting += self._uses[root]
            elif not hasattr(builtins, root):
                imported.update(f"{module}.{root}" for module in self._stars)
        return own, imported

    def _add(self, statement: ast.stmt) -> None:
        nodes = list(ast.walk(statement))
        imports = dict(pair for node in nodes for pair in _imported(node))
        if star := imports.pop("*", None):
            self._stars.append(star.removesuffix(".*"))
        uses = set()
        for dotted in _free_names(statement):
            root, dot, rest = dotted.partition(".")
            # A leading colon marks a name that is already resolved.
            uses.add(f":{imports[root]}{dot}{rest}" if root in imports else dotted)
        if isinstance(statement, _SCOPES):
            self._imports.pop(statement.name, None)
            self._uses[statement.name], self._makers[statement.name] = uses, [statement]
            return
        self._imports |= imports
        stored = _stored(statement) | {node.name for node in nodes if isinstance(node, _SCOPES)}
        for name in stored:
            self._imports.pop(name, None)
        for name in stored | (set(_filled(nodes)) - self._imports.keys()):
            self._uses[name] |= uses
            self._makers[name].append(statement)


def _stored(statement: ast.AST) -> set[str]:
    """The names that it binds or deletes. A comprehension's own variables are not among them."""
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    local = set(_comprehension_targets(statement))
    return {node.id for node in names if not isinstance(node.ctx, ast.Load) and node not in local}


def _comprehension_targets(statement: ast.AST) -> Iterator[ast.Name]:
    for loop in ast.walk(statement):
        if isinstance(loop, ast.comprehension):
            yield from (node for node in ast.walk(loop.target) if isinstance(node, ast.Name))


def _filled(nodes: list[ast.AST]) -> Iterator[str]:
    """The names whose value is changed in place, as by `errors[i] = 0` or `errors.append(0)`."""
    for node in nodes:
        if isinstance(node, ast.Subscript | ast.Attribute) and (
            isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in _GROWING
        ):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            if isinstance(node, ast.Name):
                yield node.id


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            root = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (root, root)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, f"{node.module}.{alias.name}"


def _free_names(statement: ast.stmt) -> Iterator[str]:
    """Each name that it reads from outside itself, with all the attributes that follow it."""
    nodes = list(ast.walk(statement))
    private = {node.arg for node in nodes if isinstance(node, ast.arg)}
    private |= {node.id for node in _comprehension_targets(statement)}
    if isinstance(statement, _SCOPES):
        private |= _stored(statement) | {n.name for n in nodes[1:] if isinstance(n, _SCOPES)}
    parents = {node.value: node for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in private:
            parts, parent = [node.id], parents.get(node)
            while parent:
                parts.append(parent.attr)
                parent = parents.get(parent)
            yield ".".join(parts)
