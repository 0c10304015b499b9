"""Script text as nested tuples of tokens, one tuple for each pair of brackets. It knows nothing of the real reader."""

import re

_TOKEN = re.compile(r"\d+\.\d+|\w+|<=>|=>|->|<=|>=|!=|\.\.|\S")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_NEEDLESS_SPACE = re.compile(r"(?<=[(\[{^]) |(?<=^-) |(?<=\(-) | (?=[)\]},'^]|!(?!=))")
_KEYWORDS = ("and", "or", "not", "if", "else", "in", "assume")


def phrase(text):
    stack = [[]]
    for token in _TOKEN.findall(text):
        if token in _OPENERS:
            stack.append([])
        stack[-1].append(token)
        if token in _CLOSERS:
            closed = tuple(stack.pop())
            stack[-1].append(closed)
    (whole,) = stack
    return tuple(whole)


def written(items):
    text, previous = "", ""
    for item in items:
        applied = isinstance(item, tuple) and (isinstance(previous, tuple) or _is_name(previous))
        text += ("" if applied else " ") + (item if isinstance(item, str) else written(item))
        previous = item
    return _NEEDLESS_SPACE.sub("", text.strip())


def _is_name(token):
    return token.isidentifier() and token not in _KEYWORDS


def tokens(items):
    for item in items:
        if isinstance(item, tuple):
            yield from tokens(item)
        else:
            yield item


def bracketed(items):
    """The phrase as one item, which can stand anywhere."""
    return items[0] if len(items) == 1 else ("(", *items, ")")


def replaced(items, values, functions=()):
    """Put items for tokens, all at once. `functions` maps a name to what makes an item from its argument."""
    done, pending = [], iter(items)
    for item in pending:
        if isinstance(item, tuple):
            done.append(replaced(item, values, functions))
        elif item in functions:
            done.append(functions[item](bracketed(replaced(next(pending)[1:-1], values, functions))))
        else:
            done.append(values.get(item, item))
    return tuple(done)


def places(items, path=()):
    """Each item at any depth, with the path to it."""
    for index, item in enumerate(items):
        yield (*path, index), item
        if isinstance(item, tuple):
            yield from places(item, (*path, index))


def spliced(items, path, new):
    """With the items `new` in place of the one at `path`."""
    index, *rest = path
    return (*items[:index], *((spliced(items[index], rest, new),) if rest else new), *items[index + 1 :])


def named(items, choose):
    """Name each bound variable, outermost first, by `choose(the tokens in its scope)`. Its domain is outside that."""
    for index in range(1, len(items)):
        if items[index - 1] in ("for", "{"):
            ends = (end for end in range(index, len(items)) if items[end] in ("if", "for"))
            scope = set(tokens(items[:index] + items[next(ends, len(items)) :]))
            if items[index].startswith("_"):
                items = replaced(items, {items[index]: choose(scope)})
    return tuple(named(item, choose) if isinstance(item, tuple) else item for item in items)
