"""The limits on the input that atpath processes. docs/limits.md says what happens past each."""

MIB = 1024 * 1024

MAX_PROMPT_CHARACTERS = 4 * MIB
MAX_MENTIONS_PER_PROMPT = 50_000
MAX_MENTION_CHARACTERS = 1024
MAX_FRONT_MATTER_CHARACTERS = 64 * 1024
MAX_PATTERNS_PER_SCOPE = 500
MAX_WILDCARDS_PER_PATTERN = 8  # with more, a match could take very long
MAX_BYTES_PER_FILE = 8 * MIB
MAX_BYTES_PER_PROMPT = 256 * MIB
MAX_NAMES_PER_LISTING = 200
MAX_PROJECT_PATHS = 2_000_000
MAX_DIAGNOSTICS_PER_FILE = 1000
MAX_IGNORED_DIRECTORIES = 1000  # searched for prompts during a move or a reference search
