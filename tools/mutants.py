"""Rewrite a kernel module so that each of its checks can be switched off while it runs."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import Any

SWITCH = "kept_or_removed"  # the name by which rewritten code calls `Switches.choose`

_REFUSALS = ("None", "False", "FALSE", "_ILL")  # what a guard gives in place of an answer
_CONDITION_LISTS = ("definedness", "_of_parts", "_of_body", "_of_random_parts", "_own", "_of_sizes")
_RECORDS = ("conditions", "self.conditions", "used")  # the lists in which side conditions and their proofs are kept


@dataclass(frozen=True)
class Check:
    module: str
    line: int
    function: str
    text: str

    @property
    def name(self) -> str:
        return f"{self.module}.{self.function}: {self.text}"


@dataclass
class Switches:
    checks: list[Check] = field(default_factory=list)
    removed: int | None = None
    mattered: set[int] = field(default_factory=set)  # those whose removal would have changed a value

    def choose(self, index: int, value: Any, instead: Any) -> Any:
        if (bool(value) if isinstance(instead, bool) else value) != instead:
            self.mattered.add(index)
        return instead if index == self.removed else value


class Rewriter(ast.NodeTransformer):
    """A check is a condition of a `require`, a guard, a side condition, a premise passed on, or a part of one."""

    def __init__(self, module: str, switches: Switches) -> None:
        self.module, self.switches, self.function = module, switches, ""
        self.lists_conditions = module == "definedness"
        self.tables: dict[str, ast.expr] = {}

    def _switched(self, node: ast.expr, instead: str, text: str = "") -> ast.expr:
        """`node`, visited, with `instead` for its value when it is removed."""
        index = len(self.switches.checks)
        self.switches.checks.append(Check(self.module, node.lineno, self.function, text or ast.unparse(node)))
        inner: Any = self.visit(node) if isinstance(node, ast.Compare) else self.generic_visit(node)
        arguments = [ast.Constant(index), inner, ast.parse(instead, mode="eval").body]
        return ast.copy_location(ast.Call(ast.Name(SWITCH, ast.Load()), arguments, []), node)

    def _guard(self, test: ast.expr, refuses: bool = False) -> ast.expr:
        """A guard that refuses never fires without one of its reasons; any other always does."""
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or if refuses else ast.And):
            return ast.BoolOp(test.op, [self._guard(each, refuses) for each in test.values])
        return self._switched(test, str(not refuses))

    def _droppable(self, items: list[ast.expr]) -> list[ast.expr]:
        def dropped(item: ast.expr) -> ast.expr:
            whole = ast.copy_location(ast.List([item], ast.Load()), item)
            return ast.Starred(self._switched(whole, "[]", ast.unparse(item)), ast.Load())

        return list(map(dropped, items))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self.function = self.function, node.name
        self.generic_visit(node)
        self.function = outer
        return node

    def visit_Module(self, node: ast.Module) -> ast.AST:
        """Only what runs after import can be switched."""
        self.tables = {ast.unparse(each.targets[0]): each.value for each in node.body if isinstance(each, ast.Assign)}
        node.body = [
            self.visit(each) if isinstance(each, ast.FunctionDef | ast.ClassDef) else each for each in node.body
        ]
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        last = node.body[-1]
        refuses = isinstance(last, ast.Raise) or (isinstance(last, ast.Return) and _is_refusal(last.value))
        node.test = self._guard(node.test, refuses)
        node.body, node.orelse = list(map(self.visit, node.body)), list(map(self.visit, node.orelse))
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return ast.IfExp(self._guard(node.test, _is_refusal(node.body)), self.visit(node.body), self.visit(node.orelse))

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter, node.ifs = self.visit(node.iter), list(map(self._guard, node.ifs))
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        return self._guard(node) if isinstance(node.op, ast.And) else self.generic_visit(node)

    def visit_Match(self, node: ast.Match) -> ast.AST:
        for case in node.cases:
            guards = [self._guard(case.guard)] if case.guard else []
            for each in ast.walk(case.pattern) if self.lists_conditions else ():
                if isinstance(each, ast.MatchValue):
                    same = ast.copy_location(ast.Compare(node.subject, [ast.Eq()], [each.value]), each)
                    other = ast.Compare(node.subject, [ast.NotEq()], [each.value])
                    guards.append(ast.BoolOp(ast.Or(), [other, self._switched(same, "False")]))
            case.guard = ast.BoolOp(ast.And(), [ast.Constant(True), *guards]) if guards else None
            case.body = list(map(self.visit, case.body))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """In the conditions of definedness, each operator of a list counts on its own."""
        listed = self.tables.get(ast.unparse(node.comparators[0]), node.comparators[0])
        if not (self.lists_conditions and isinstance(node.ops[0], ast.In) and isinstance(listed, ast.Tuple)):
            return self.generic_visit(node)
        members = ast.copy_location(ast.List(self._droppable(listed.elts), ast.Load()), node)
        return ast.Compare(node.left, node.ops, [members])

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if ast.unparse(node).startswith("_require"):
            called = ast.copy_location(ast.Constant(True), node)
            return ast.If(self._switched(called, "False", ast.unparse(node)), [node], [])
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        if self.lists_conditions and isinstance(node.value, ast.Tuple) and len(node.value.elts) > 1:
            node.value.elts = self._droppable(node.value.elts)
            return node
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = ast.unparse(node.func)
        if called == "require":
            node.args[0] = self._guard(node.args[0])
        elif called == "conjunction":
            node.args = self._droppable(node.args)
        elif called == "derive" and len(node.args) > 1 and isinstance(node.args[1], ast.List):
            node.args[0], node.args[1].elts = self.visit(node.args[0]), self._droppable(node.args[1].elts)
        elif called in [f"{record}.append" for record in _RECORDS]:
            node.func = ast.parse(called.replace(".append", ".extend"), mode="eval").body
            node.args = [ast.List(self._droppable(node.args), ast.Load())]
        elif self.lists_conditions and called in _CONDITION_LISTS:
            return self._switched(node, "()")
        else:
            return self.generic_visit(node)
        return node


def _is_refusal(value: ast.expr | None) -> bool:
    first = value.elts[0] if isinstance(value, ast.Tuple) and value.elts else value
    return first is not None and ast.unparse(first) in _REFUSALS


def rewritten(source: str, module: str, switches: Switches) -> str:
    return ast.unparse(Rewriter(module, switches).visit(ast.parse(source)))
