"""Random git histories in which the true identity of every file is known."""

import itertools
import subprocess
from typing import NamedTuple

LICENSE_HEADER = "".join(f"Clause {number} of the license applies here.\n" for number in range(30))
PLACEHOLDER = "This page is under construction. Please come back later.\n"
PATHS = [f"{directory}/{name}.md" for directory in ("docs", "lib", "app/x") for name in "abcdefg"]
FORMS = ["Read @{}", "Read [it]({})", "Read #file:{}", "Read `{}`"]
OPERATIONS = ["append", "delete", "rename and reuse", "swap", "replace", "split", "rename and copy"]


class File(NamedTuple):
    identity: int
    text: str


class Reference(NamedTuple):
    form: str
    path: str
    identity: int


class History:
    """Builds commits for `git fast-import`. A tree is a dict of `File` by path."""

    def __init__(self, rng):
        self.rng = rng
        self.references = []  # one for each paragraph of CLAUDE.md
        self.traceable = set()  # unique files that were only renamed or appended to
        self.identities_by_path = {}
        self._commands = []
        self._identities, self._marks = itertools.count(), itertools.count(1)
        self._timestamp = 1_700_000_000
        self.tree = {path: self._create_file() for path in rng.sample(PATHS, 10)}
        for path in ("docs/keep.md", "lib/keep.md"):
            self.tree[path] = File(next(self._identities), LICENSE_HEADER + PLACEHOLDER)
        self.tree["todo.md"] = File(next(self._identities), PLACEHOLDER)
        self._add_references(8)
        self._head = self._commit(self.tree, [])
        for _ in range(rng.randint(4, 9)):
            (self._merge_branches if rng.random() < 0.25 else self._extend)()

    def write(self, project):
        branch = project.run_git("symbolic-ref", "HEAD").strip()
        stream = "".join(self._commands) + f"reset {branch}\nfrom :{self._head}\n"
        command = ["git", "fast-import", "--quiet"]
        subprocess.run(command, input=stream.encode(), cwd=project.root, check=True)
        project.run_git("reset", "-q", "--hard")

    def _extend(self):
        self._mutate(self.tree, PATHS)
        self._add_references(self.rng.randint(0, 1))
        self._head = self._commit(self.tree, [self._head])

    def _merge_branches(self):
        """Each branch changes its own half of the paths, so the merge has no conflict."""
        shuffled = self.rng.sample(PATHS, len(PATHS))
        halves, trees, heads = (shuffled[:10], shuffled[10:]), [{**self.tree}, {**self.tree}], {}
        for side in (0, 1, *self.rng.choices((0, 1), k=2)):
            self._mutate(trees[side], halves[side])
            heads[side] = self._commit(trees[side], [heads.get(side, self._head)])
        self.tree = {path: file for path, file in trees[0].items() if path not in halves[1]}
        self.tree |= {path: file for path, file in trees[1].items() if path in halves[1]}
        self._head = self._commit(self.tree, list(heads.values()))

    def _mutate(self, tree, paths):
        rng, initial_paths = self.rng, set(tree)
        for _ in range(rng.choice([1, 1, 2, 3])):
            used = [path for path in paths if path in tree]
            free = [path for path in paths if path not in tree]
            if len(used) < 2 or len(free) < 2:
                return
            (old, other), (new, second) = rng.sample(used, 2), rng.sample(free, 2)
            file = tree.pop(old)
            operation = rng.choice(["rename"] * 4 + OPERATIONS)
            if operation == "rename":
                tree[new] = file
            elif operation == "append":
                tree[old] = file._replace(text=f"{file.text}Note {rng.random()}\n")
            elif operation == "rename and reuse":
                tree[new], tree[old] = file, self._create_file()
            elif operation == "swap":
                tree[old], tree[other] = tree[other], file
            elif operation == "replace":
                tree[rng.choice([old, new])] = self._create_file(like=file)
            elif operation == "split":
                lines = file.text.splitlines(keepends=True)
                middle = int(len(lines) * rng.uniform(0.3, 0.8))
                tree[new] = File(next(self._identities), "".join(lines[:middle]))
                tree[second] = File(next(self._identities), "".join(lines[middle:]))
            elif operation == "rename and copy":
                tree[new], tree[second] = file, file._replace(identity=next(self._identities))
            if operation != "rename" or new in initial_paths:  # git sees no rename onto a file
                self.traceable -= {file.identity, tree[old].identity if old in tree else None}

    def _create_file(self, like=None):
        identity = next(self._identities)
        unique = "".join(f"Line {n} of {identity}: {self.rng.random()}\n" for n in range(20))
        texts = ["", PLACEHOLDER, f"{LICENSE_HEADER}Module {identity}\n", unique, unique, unique]
        if like and like.text in texts[:2]:
            return File(identity, like.text)
        text = texts[2] if like and LICENSE_HEADER in like.text else self.rng.choice(texts)
        self.traceable |= {identity} if text == unique else set()
        return File(identity, text)

    def _add_references(self, count):
        for path in self.rng.sample([path for path in PATHS if path in self.tree], count):
            self.references.append(
                Reference(self.rng.choice(FORMS), path, self.tree[path].identity)
            )

    def _commit(self, tree, parents):
        """Commits may share a timestamp, as those of a rebase do."""
        mark = next(self._marks)
        self._timestamp += self.rng.choice([0, 100_000])
        paragraphs = (
            f"Topic {'x' * index}: {reference.form.format(reference.path)}\n\n"
            for index, reference in enumerate(self.references)
        )
        texts = {path: file.text for path, file in tree.items()} | {
            "CLAUDE.md": "".join(paragraphs)
        }
        for path, file in tree.items():
            self.identities_by_path.setdefault(path, set()).add(file.identity)
        self._commands += [
            f"commit refs/heads/generated\nmark :{mark}\n",
            f"committer Test <test@example.test> {self._timestamp} +0000\ndata 0\n",
            *(
                f"{verb} :{parent}\n"
                for verb, parent in zip(("from", "merge"), parents, strict=False)
            ),
            "deleteall\n",
            *(f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in texts.items()),
        ]
        return mark
