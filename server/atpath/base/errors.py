"""The exceptions that atpath raises on purpose."""


class AtpathError(Exception):
    """Bad input or configuration. The message is one line that names the problem."""


class PromptError(AtpathError):
    """One prompt cannot be read. `check` reports it under the rule `code`, and continues.

    The message is `problem`, a clause about the file, followed by the sentence `help`.
    """

    def __init__(self, code: str, problem: str, help: str) -> None:
        super().__init__(f"{problem}. {help}")
        self.code = code
