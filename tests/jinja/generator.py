"""Random templates and data. Most expressions fit their types, so that most templates render."""

import collections
import random
import re

TEXTS = [
    *("", "a", "web", "Web-1", "8080", "1.50", " pad ", "a,b,c", "a&b <c> 'd' \"e\"", "yes", "%s"),
    *("two\nlines\n", "\n\n x", "cr\r\nlf", "tab\t", "\x01\x7f", "back\\slash", "{{ x }}"),
    *("é", "İß", "ǅ ΑΣ", "日本", "😀", "\u2028 \x85\x1c", "items", "get", "_x", "long " * 40),
]
WORDS = [
    *("a", "y", "N", "web", "Web-1", "a.b/c_d", "web:1.5", "a:", "/", "/a/", "0", "8080", "500m"),
    *("1e", "12Gi", "yes", "No", "nO", "OFF", "null", "Null", "true", "inf", "x" * 30, "x" * 100),
]
NEAR_WORDS = [
    *("007", "0x1f", "0b1", "0o7", "1_0", "1e3", "1:30", "2026-01-02", ".inf", "-", "-a", "~", "="),
    *("<<", "", "a b", "a\n", "a#b", "a,b", "é", "it's", "x" * 130),
]
WHOLES = [0, 1, 2, 3, 7, -1, -7, 80, 2**31, -(2**31), 2**53 + 1, 2**63 - 1, 10**20]
FLOATS = [0.0, -0.0, 0.5, 1.0, 2.0, -1.5, 0.1, 1e-4, 9e-5, 1e15, 1e16, 1e22, 5e-324, 1 / 3]
KEYS = ["a", "b", "name", "B", "items", "values", "_x", "é", "a b"]
BETWEEN = [
    *("", " ", "\n", "\r\n", "\r", "\n\n  ", "\t", "\u00a0", "\x1c\u3000", "\ufeff", "\u200b"),
    *("key: ", "- é😀", "<&>", "\x01", "{", "}", "}}", "%}", "#}", "-", "\\", "'", "{ {"),
]

# In a pattern, a capital letter between angle brackets stands for an expression: Text, Number,
# List, Dict or Any; <K> is a key, and <I> a small whole number.
PATTERNS = {
    "T": """<A> ~ <A>; <T> + <T>; <T> * <I>; <T>[<I>]; <T>[<I>:]; <T>[:<I>]; <T>[::-1]
        <T>|lower; <T>|upper; <T>.lower(); <T>.upper(); <T>|trim; <T>.strip(); <T>|title
        <T>|replace(<T>, <T>); <T>.replace(<T>, <T>); <A>|replace(<A>, <A>, <I>); <A>|string
        <T>|indent(<I>); <T>|indent(<I>, true); <T>|indent(width=2, blank=true); <T>|base64_encode
        <A>|json; <A>|tojson; <A>|yaml; <A>|yaml(False); <A>|yaml_dquote; <A>|json(indent=2)
        <L>|join(<T>); '%s-%s' % (<A>, <A>); '{}:{x}'.format(<A>, x=<A>); <T>|sha256; <T>|e
        saltenv; tpldir; grains.id; grains['kernel']; salt['grains.get']('id'); opts.get('id')""",
    "N": """<N> + <N>; <N> - <N>; <N> * <N>; <N> / <N>; <N> // <N>; <N> % <N>; -<N>; <N>|abs
        <L>|length; <T>|length; <D>|length; <A>|int; <N>|round(1); <N>|int; <I>; <N>|float""",
    "L": """[]; [<A>]; [<A>, <A>,]; [<T>, <T>]; (<A>,); (<A>, <A>); <L>|list + [<A>]; range(<I>)
        range(<I>, <I>); <T>.split(); <T>.split(','); <D>.keys(); <D>.values(); <D>.items()
        <D>|sort; <D>|dictsort; <D>|list; (<L>|list)[<I>:]; <L>|map('string')|list
        <L>|select|list; <L>|unique|list; <L>|reverse|list; <T>|list""",
    "D": """{}; {<K>: <A>}; {<K>: <A>, <K>: <A>}; {<N>: <A>}; dict(a=<A>, b=<A>); pillar.D
        salt['pillar.get']('D'); salt.pillar.get('none', <D>); salt['config.option']('D')
        salt['pillar.get']('D', default={'z': <A>}, merge=True); pillar""",
    "A": """<A> or <A>; <A> and <A>; not <A>; <A> if <A> else <A>; <A> if <A>; none; true; False
        <A> == <A>; <A> != <A>; <N> < <N>; <N> >= <N>; <T> > <T>; <T> <= <T>; <N> == <N>
        <A> in <L>; <T> not in <T>; <K> in <D>; <D>.get(<K>); <D>.get(<K>, <A>); <D>[<K>]|d(<A>)
        <D>.a is defined; <D>.name|default(<A>); <D>.items is undefined; <L>[<I>]|d(none); <D>.b
        <L>.0|d(0); <A>|default(<A>, true); nowhere|default(<A>); <A> is none; <A> is not string
        <A> is mapping; <A> is number; <A> is iterable; <A> is list; <I> is divisibleby 2
        <L>|first|d(<A>); <T>.startswith(<T>); pillar.get(<K>, <A>); salt['pillar.get'](<K>)""",
}
PATTERNS = {kind: re.split(r"; |\n +", text) for kind, text in PATTERNS.items()}
VARIABLES = {"T": ["t", "u"], "N": ["n", "m"], "L": ["l"], "D": ["d", "e"], "A": ["x", "y"]}


class Generator(random.Random):
    def value(self, kind="A", depth=2):
        if kind == "A":
            kind = self.choice("TTNNA" + "LD" * (depth > 0))
        sizes = range(self.randrange(4))
        match kind:
            case "T":
                return self.choice(TEXTS)
            case "N":
                return self.choice(self.choice([WHOLES[:8], WHOLES, FLOATS]))
            case "L":
                return [self.value("A", depth - 1) for _ in sizes]
            case "D":
                return {self.choice(KEYS): self.value("A", depth - 1) for _ in sizes}
        return self.choice([None, None, True, False])

    def context(self):
        drawn = {name: self.value(kind) for kind, names in VARIABLES.items() for name in names}
        drawn["e"] = collections.OrderedDict(drawn["e"])
        return drawn | self.choice([{}, {}, {"l": tuple(drawn["l"])}, {"y": [drawn["d"]] * 2}])

    def pillar(self):
        return {key: self.value() for key in KEYS} | {"D": self.context() | self.value("D")}

    def expression(self, kind, depth):
        if kind == "K":
            return repr(self.choice(KEYS))
        if kind == "I":
            return str(self.randrange(-2, 5))
        if self.random() < 0.02:
            kind = "A"  # and so, often, an error
        if kind == "A" and self.random() < 0.5:
            kind = self.choice("TNLD")
        if depth == 0 or self.random() < 0.15:
            is_literal = self.random() < (0.15 if kind in "LD" else 0.4)
            return self._literal(kind) if is_literal else self.choice(VARIABLES[kind])

        def fill(hole):
            part = self.expression(hole[1], depth - 1)
            return part if self.random() < 0.15 else f"({part})"

        return re.sub("<([A-Z])>", fill, self.choice(PATTERNS[kind]))

    def _literal(self, kind):
        while True:
            text = repr(self.value(kind, 1))
            if not re.search(r"\\[xu]|\d{19}|\de", text) or self.random() < 0.05:
                return text

    def tag(self, content, brackets="{%%}"):
        left, right = self.choice(["", "", "-", "+"]), self.choice(["", "", "-"])
        space = self.choice([" ", " ", " ", "\n", "\r\n\t"])
        return f"{brackets[:2]}{left}{space}{content}{space}{right}{brackets[2:]}"

    def body(self, depth, in_loop):
        parts = (self._statement(depth, in_loop) for _ in range(self.randint(1, 3)))
        return "".join(self._between() + part for part in parts) + self._between()

    def _between(self):
        return "".join(self.choices(BETWEEN, k=self.randrange(3))).replace("{", "{ ")

    def _statement(self, depth, in_loop):
        def any_of(kind):
            return self.expression(kind, self.randrange(4))

        def inner(loop=in_loop):
            return self.body(depth - 1, loop)

        def maybe(make):
            return make() if self.random() < 0.4 else ""

        match self.choice(["print"] * 4 + ["set", "set", "raw", "loop"] + ["if", "for"] * depth):
            case "set":
                kind = self.choice("TNLDA")
                return self.tag(f"set {self.choice(VARIABLES[kind])} = {any_of(kind)}")
            case "raw":
                text = f"{self._between()}{{{{ x }}}}{self._between()}"
                raw = self.tag("raw") + text + self.tag("endraw")
                return self.choice([raw, self.tag(text.replace("#}", ""), "{##}")])
            case "loop" if in_loop:
                name = self.choice(["index", "index0", "first", "last", "length", "revindex"])
                return self.tag(f"loop.{name}", "{{}}")
            case "if":
                return (
                    self.tag(f"if {any_of('A')}")
                    + inner()
                    + maybe(lambda: self.tag(f"elif {any_of('A')}") + inner())
                    + maybe(lambda: self.tag("else") + inner())
                    + self.tag("endif")
                )
            case "for":
                heads = ["x in (<L>)", "t in (<D>)", "u, y in (<D>).items()", "n in range(3)"]
                head = re.sub("<(.)>", lambda hole: any_of(hole[1]), self.choice(heads))
                return (
                    self.tag(f"for {head}" + maybe(lambda: f" if {any_of('A')}"))
                    + inner(True)
                    + maybe(lambda: self.tag("else") + inner())
                    + self.tag("endfor")
                )
        return self.tag(any_of("A"), "{{}}")

    def template(self):
        return self.body(2, False) + self.choice(["", "\n"])

    def words(self, depth=3):
        """Data of the sort that the bridge writes as YAML itself, with some that it must not."""
        sizes = range(self.choice([0, 1, 2, 3, 12]))
        match self.choice("WWWN" * (depth < 3) + "LD" * (depth > 0)):
            case "L":
                return [self.words(depth - 1) for _ in sizes]
            case "D":
                return {self._word(): self.words(depth - 1) for _ in sizes}
            case "N":
                return self.choice([None, True, False, *WHOLES[:-1]])
        return self._word()

    def _word(self):
        if self.random() < 0.004:
            return self.choice(NEAR_WORDS)
        return self.choice(WORDS)
