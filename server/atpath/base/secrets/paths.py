"""Classifies a file by its path alone."""

import re
from collections.abc import Sequence
from functools import lru_cache

from atpath.base.secrets.match import SecretConfidence, SecretMatch, Syntax
from atpath.base.secrets.values import split_set, split_words

_PRIVATE_DIRECTORIES = split_set(".git .ssh .gnupg .password-store")
_CLOUD_DIRECTORIES = split_set(".aws .azure .kube")
_SECRET_DIRECTORIES = split_set("secrets .secrets credentials .credentials")
_SOURCE_DIRECTORIES = split_set("src lib app apps packages pkg internal modules")
# Files here use "password" as a label, so their names suggest nothing.
_LABEL_DIRECTORIES = split_set("""
    locale locales i18n l10n lang langs translations messages workflows schemas
""")
_PROMPT_DIRECTORIES = split_set("prompts commands")

_LOGIN_FILES = split_set("""
    .netrc _netrc .pgpass pgpass.conf .htpasswd htpasswd .git-credentials .dockercfg
    .dockerconfigjson .vault-token .vault_pass .mylogin.cnf .claude.json credentials.tfrc.json
    logins.json filezilla.xml recentservers.xml .aws/credentials .kube/config .codex/auth.json
    opencode/auth.json composer/auth.json .composer/auth.json .config/hub huggingface/token
    etc/shadow .kaggle/kaggle.json kubeconfig kubeconfig.yaml kubeconfig.yml
""")
# A login is optional in these.
_TOOL_CONFIG_FILES = split_set("""
    .npmrc .yarnrc .yarnrc.yml .pypirc .s3cfg .boto .my.cnf .pg_service.conf .terraformrc .msmtprc
    .esmtprc .ftpconfig .remote-sync.json .sentryclirc .databrickscfg rclone.conf sftp-config.json
    pip.conf pip.ini wp-config.php local_settings.py .docker/config.json .vscode/sftp.json
    gh/hosts.yml doctl/config.yaml .idea/webservers.xml .idea/datasources.local.xml
""")
# These classify the files below them even when they are above the project root.
_ANCESTOR_DIRECTORIES = (_PRIVATE_DIRECTORIES - {".git"}) | _CLOUD_DIRECTORIES
_ANCESTOR_DIRECTORIES |= {
    path.partition("/")[0]
    for path in _LOGIN_FILES | _TOOL_CONFIG_FILES
    if path.startswith(".") and "/" in path
}

_KEY_EXTENSIONS = split_set("""
    key keypair p8 p12 pkcs12 pfx ppk jks keystore keyring keychain keytab kdb kdbx psafe3
    kubeconfig publishsettings
""")
_DATA_EXTENSIONS = split_set("""
    json jsonc json5 jsonl ndjson yaml yml toml ini cfg cnf conf config properties xml plist hcl
    csv tsv pem ovpn http rest har service pubxml xcconfig env tfvars pkrvars
""")
_SHELL_EXTENSIONS = split_set("sh bash zsh fish ps1 bat cmd")
_SOURCE_EXTENSIONS = split_set("""
    py pyi js mjs cjs jsx ts mts cts tsx vue go rs rb php java kt kts swift cs c h cpp ex exs lua
    tf gradle groovy nix
""")
_DOCUMENT_EXTENSIONS = split_set("md mdx mdc markdown prompt rst adoc html snap pub")

_SAMPLE_WORDS = split_set("example examples sample samples template tpl tmpl j2 dist schema")
_STAGE_WORDS = split_set(
    "prod production dev development staging stage qa local live old backup copy"
)
_PLURAL_SECRET_WORDS = split_set("secrets credentials creds passwords apikeys")
_SECRET_WORDS = _PLURAL_SECRET_WORDS | split_set(
    "secret credential password passwd passphrase apikey"
)
_SUGGESTIVE_WORDS = _SECRET_WORDS | split_set(
    "token tokens key keys auth oauth login logins vault account kubeconfig pem ovpn"
)
# `reset-password` and `secrets-scan` name a feature, not a store of values.
_FEATURE_WORDS = split_set("""
    scan scanner scanning detection manager management rotation rotate provider policy operator
    reset forgot forgotten change update create confirm test values external
""")
_CONFIG_WORDS = split_set("config configuration conf settings env environment")
_MANIFEST_STEMS = split_set("""
    package package-lock tsconfig jsconfig project deno composer chart kustomization pyproject
    cargo pom requirements readme license makefile dockerfile .gitignore .gitattributes
""")

# What an editor or a copy appends to a name, such as `~`, `.bak`, `.1`, ` copy` or ` (2)`
_BACKUP_SUFFIX = r"(?:[~#]|[ .]|[._-](?:bak|backup|old|orig|save|sw[op]|tmp|\d+)| copy| \(\d+\))\Z"
# The name of any environment file, such as `.env.production`, `.envrc` or `env`
_ENVIRONMENT_NAME = r"\.(?:env(?:rc)?|flaskenv|renviron|dev\.vars)(?:$|[._ -])|env$"
# The name of an environment file that is never committed, such as `.env` or `.env.local`
_LOCAL_ENVIRONMENT_NAME = r"\.env|\.dev\.vars|\.env(?:rc)?(?:[._-].+)?[._-]local"
# The name of a private SSH key, such as `id_rsa` or `deploy_ed25519`
_SSH_KEY_NAME = r"id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|[\w-]+_(?:rsa|dsa|ecdsa|ed25519)"


def classify_path(path: str, *, is_directory: bool = False) -> SecretMatch:
    """Return how strongly `path`, which has `/` separators, indicates a secret.

    `is_directory` says whether the path is a directory.
    """
    for part in path.split("/"):
        if part.lower() in _PRIVATE_DIRECTORIES:
            return SecretMatch(SecretConfidence.CERTAIN, reason=f"{part} is a private directory")
    return SecretMatch(SecretConfidence.NONE) if is_directory else _classify_file(path)


def get_ancestor_prefix(root_parts: Sequence[str]) -> str:
    """Return the `root_parts` that affect classification, such as `.kube/`, as a path prefix."""
    return "".join(f"{part}/" for part in root_parts if part in _ANCESTOR_DIRECTORIES)


@lru_cache(maxsize=4096)
def _classify_file(path: str) -> SecretMatch:
    """Return how strongly the file `path`, which is in no private directory, indicates a secret."""
    directory, _, name = path.lower().rpartition("/")
    directories = directory.split("/")
    name = _strip_backup_suffixes(name)
    stem, _, extension = name.rpartition(".") if "." in name[1:] else (name, "", "")
    if extension in _DOCUMENT_EXTENSIONS:
        return SecretMatch(SecretConfidence.NONE)

    words = split_words(stem)
    is_sample = not _SAMPLE_WORDS.isdisjoint((*words[-1:], extension))
    if is_sample and extension not in _KEY_EXTENSIONS:
        return SecretMatch(SecretConfidence.LOW)
    if reason := _get_certain_reason(name, extension, directories[-1]):
        return SecretMatch(SecretConfidence.CERTAIN, reason=reason)

    syntax: Syntax = "text" if extension in ("txt", "log") else "data"
    if extension in _SOURCE_EXTENSIONS:
        syntax = "source"
    if not _TOOL_CONFIG_FILES.isdisjoint((name, f"{directories[-1]}/{name}")):
        return SecretMatch(SecretConfidence.MEDIUM, syntax)
    if syntax == "source":
        return SecretMatch(_get_source_file_confidence(words, extension, directories), syntax)
    return SecretMatch(_get_data_file_confidence(name, stem, extension, directories), syntax)


def _strip_backup_suffixes(name: str) -> str:
    """Return `name` without the affixes of backup copies, such as `.env` for `.env.bak~`."""
    name = name.removeprefix("#")
    while (suffix := re.search(_BACKUP_SUFFIX, name)) and suffix.start():
        name = name[: suffix.start()]
    return name


def _get_certain_reason(name: str, extension: str, parent: str) -> str:
    """Return why a file called `name` exists only to hold a secret, or an empty string.

    `extension` is that file's extension, without the dot. `parent` is the name of its directory.
    """
    if not _LOGIN_FILES.isdisjoint((name, f"{parent}/{name}")):
        return "a tool stores its login there"
    if extension in _KEY_EXTENSIONS:
        return f".{extension} files hold keys"
    if name.removesuffix(".json").endswith(".tfstate"):
        return "it is Terraform state"
    if re.fullmatch(_LOCAL_ENVIRONMENT_NAME, name):
        return "it is an environment file"
    if re.fullmatch(_SSH_KEY_NAME, name):
        return "it has the name of a private key"
    if re.fullmatch(r"\.\w+_history", name):
        return "it is a command history"
    return ""


def _get_source_file_confidence(
    words: Sequence[str], extension: str, directories: Sequence[str]
) -> SecretConfidence:
    """Return the confidence for a source file in `directories` with `words` in its stem.

    Source code is scanned for assignments only where it serves as configuration.
    `extension` is that file's extension, without the dot.
    """
    is_test = not {"test", "spec"}.isdisjoint(words[-1:]) and len(words) > 1
    if is_test or not _LABEL_DIRECTORIES.isdisjoint(directories):
        return SecretConfidence.NONE
    subject = set(words) - _STAGE_WORDS
    if subject and subject <= _PLURAL_SECRET_WORDS | {"secret"}:
        return SecretConfidence.MEDIUM
    names = (*(word for word in words if word in subject), directories[-1])[-2:]
    is_config = extension in ("tf", "gradle") or not _CONFIG_WORDS.isdisjoint(names)
    is_config = is_config or not {"config", "environments"}.isdisjoint(directories[-2:])
    return SecretConfidence.LOW if is_config else SecretConfidence.NONE


def _get_data_file_confidence(
    name: str, stem: str, extension: str, directories: Sequence[str]
) -> SecretConfidence:
    """Return the confidence for the file `name` in `directories`, if not code or a document.

    `stem` and `extension` are the two parts of `name`.
    """
    is_environment = re.match(_ENVIRONMENT_NAME, name) or ".envs" in directories
    if is_environment or not {"env", "tfvars", "pkrvars"}.isdisjoint(name.split(".")[1:]):
        return SecretConfidence.HIGH

    words = [word for word in split_words(stem) if word not in _STAGE_WORDS and word.isalpha()]
    is_in_store = not _SECRET_DIRECTORIES.isdisjoint(directories)
    if extension in _SHELL_EXTENSIONS or (not extension and directories[-1] in ("bin", "scripts")):
        is_sourced = is_in_store or (words and _SECRET_WORDS.issuperset(words))
        return SecretConfidence.MEDIUM if is_sourced else SecretConfidence.LOW
    if extension in _SECRET_WORDS or extension == "token":
        return SecretConfidence.VERY_HIGH
    is_known_type = extension in _DATA_EXTENSIONS or extension in ("", "txt", "log", *_STAGE_WORDS)
    if not is_known_type:
        is_suggestive = is_in_store or not _PLURAL_SECRET_WORDS.isdisjoint(words)
        return SecretConfidence.MEDIUM if is_suggestive else SecretConfidence.NONE
    is_prompt = extension in ("toml", "txt") and not _PROMPT_DIRECTORIES.isdisjoint(directories)
    if is_prompt and _PLURAL_SECRET_WORDS.isdisjoint(words):
        return SecretConfidence.NONE
    if stem in _MANIFEST_STEMS or not _LABEL_DIRECTORIES.isdisjoint(directories):
        return SecretConfidence.LOW

    is_store = words and (words[-1] in _SECRET_WORDS or words[0] in _PLURAL_SECRET_WORDS)
    if is_store and _FEATURE_WORDS.isdisjoint(words):
        return SecretConfidence.VERY_HIGH
    if is_in_store and extension != "pem":
        is_module = not _SOURCE_DIRECTORIES.isdisjoint(directories)
        return SecretConfidence.HIGH if is_module else SecretConfidence.VERY_HIGH
    is_suggestive = not _SUGGESTIVE_WORDS.isdisjoint(
        (*words, extension, directories[-1].strip("."))
    )
    if is_suggestive or not _CLOUD_DIRECTORIES.isdisjoint(directories):
        return SecretConfidence.MEDIUM
    return SecretConfidence.LOW
