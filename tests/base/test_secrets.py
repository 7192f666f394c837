"""Secret detection by path and by content. All credentials here are fake."""

import itertools
import random
import string
import time

import pytest

import atpath
from atpath.base.secrets.contents import scan_text
from atpath.base.secrets.paths import classify_path
from samples import PASSWORD


def generate_token_body(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


GITHUB_TOKEN = "ghp_" + generate_token_body(36)
KEY_BODY = generate_token_body(64)
format_key_header = "-----BEGIN {}PRIVATE KEY{}-----".format
CERTIFICATE = f"-----BEGIN CERTIFICATE-----\n{KEY_BODY}\n-----END CERTIFICATE-----\n"
KUBERNETES_SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: shop\ntype: Opaque\n"
TOKENS = [
    GITHUB_TOKEN,
    "github_pat_" + generate_token_body(82),
    "glpat-" + generate_token_body(20),
    "AKIA" + generate_token_body(16, string.ascii_uppercase + "234567"),
    "xoxb-" + "2048571936-4096837251-" + generate_token_body(24),
    "https://hooks.slack.com/services/" + "T04QZ8K2M/B05RX7J3N/" + generate_token_body(24),
    "sk_live_" + generate_token_body(24),
    "sk-" + generate_token_body(48),
    "sk-proj-" + generate_token_body(120),
    "sk-ant-" + "api03-" + generate_token_body(95),
    "AIza" + generate_token_body(35),
    "npm_" + generate_token_body(36),
    "pypi-" + "AgE" + generate_token_body(80),
    "hf_" + generate_token_body(34, string.ascii_letters),
    "SG." + generate_token_body(22) + "." + generate_token_body(43),
]
PLACEHOLDER_TOKENS = [
    "ghp_" + "x" * 36,
    "ghp_" + string.ascii_lowercase + string.digits,
    "AKIA" + "IOSFODNN7EXAMPLE",
    "sk-ant-" + "api03-your-key-goes-here-and-is-rather-long",
    "sk-proj-" + "replace-with-the-key-from-the-dashboard",
    "xoxb-" + "0000000000-0000000000-" + "X" * 24,
    "task-" + generate_token_body(40),
    f"{format_key_header('', '')}\n{KEY_BODY}...\n",
]
WITHHELD_BY_PATH = """
    .env old/.env~ .env.local .env.production.local .env.local.swp .dev.vars id_ed25519.1 deploy_rsa
    example.com.key store.p12 .netrc .pgpass .git-credentials .aws/credentials .aws/credentials.bak
    .kube/config kubeconfig.yaml .ssh/config .gnupg/trustdb .codex/auth.json .bash_history
    terraform.tfstate terraform.tfstate.backup
"""
# Each of these may be followed by a comment or a comma.
WITHHELD_LINES = {
    "auth.yaml": "password: hunter2",
    "login.toml": 'password = "sésame"',
    "oauth.json": f'"client_secret": "{PASSWORD}"',
    "auth.ini": "passphrase = correct horse battery",
    "token.txt": generate_token_body(32),
    "sample-app.env": "DB_PASSWORD=swordfish",
    "example-shop.env": f"UPSTREAM={PASSWORD}",
    ".envs/.production/.postgres": "POSTGRES_PASSWORD=swordfish",
    ".Renviron": "CENSUS_KEY=swordfish",
    ".env.production": "DATABASE_URL=postgres://shop:shop@db/shop",
    ".envrc": f"export UPSTREAM={PASSWORD}",
    "prod.auto.tfvars": 'db_password = "swordfish"',
    ".mcp.json": f'"args": ["postgresql://shop:{PASSWORD}@localhost/shop"]',
    "database.yml": "url: mysql://shop:swordfish@db.shop.io/shop",
    "requirements.txt": f"--index-url https://ci:{PASSWORD}@pypi.shop.io/simple",
    "wp-config.php": "define( 'DB_PASSWORD', 'swordfish' );",
    "local_settings.py": 'SECRET_KEY = "swordfish"',
    "settings/production.py": f'"PASSWORD": "{PASSWORD}"',
    "config/database.php": f"'password' => env('DB_PASSWORD', '{PASSWORD}')",
    ".yarnrc.yml": f"npmAuthToken: {PASSWORD}",
    ".yarnrc": f'_authToken "{PASSWORD}"',
    ".npmrc": "//registry.shop.io/:_authToken=swordfish",
    "pip.conf": "index-url = https://ci:swordfish@pypi/simple",
    "local.settings.json": f'"Storage": "AccountName=shop;AccountKey={KEY_BODY}==;Suffix=net"',
    "appsettings.json": f'"Default": "Server=db;Password={PASSWORD};User Id=sa"',
    "web.config": f'<add key="SmtpPassword" value="{PASSWORD}" />',
    "settings.xml": f"<password>{PASSWORD}</password>",
    "application.properties": "spring.datasource.password=Tr0ub4dör&3",
    "redis.conf": f"requirepass {PASSWORD}",
    "Dockerfile": f"ENV API_KEY {PASSWORD}",
    "deploy.sh": f"mysql --password={PASSWORD} shop",
    "api.http": f"Authorization: Bearer {KEY_BODY}",
    "env.sh": f"export GITHUB={GITHUB_TOKEN}",
    "secrets.yaml": "db: s3cr3tvalue",
    "config/secrets-eu.yml": "db: swordfish",
    "secrets/prod.toml": 'db = "swordfish"',
    "secrets/db_password.txt": "swordfish",
    "src/secrets/values.json": '"db": "s3cr3tvalue"',
    "src/secrets.py": 'DB_PASSWORD = "hunter2"',
    "passwords.txt": "alice swordfish\nbob letmein",
    "secret.yaml": KUBERNETES_SECRET + "data:\n  db: c2hvcA==",
    "k8s/app.yaml": "kind: Service\n---\n" + KUBERNETES_SECRET + "stringData:\n  db: swordfish",
    "k8s/list.yaml": "items:\n- apiVersion: v1\n  kind: Secret\n  data:\n    url: c2hvcA==",
    "vault.yaml": "password:\n  hunter2",
    "config.py": f'API_TOKEN: str = "{PASSWORD}"',
    "app.yml": 'password: "jD5r[Hf^L7Gj{e[b"',
    ".aws/config": "aws_secret_access_key = swordfish",
    ".aws/task.json": '"name": "DB_PASSWORD",\n"value": "swordfish"',
    ".azure/tokens.json": f'"accessToken": "{KEY_BODY}"',
}
ATTACHED_LINES = {
    ".aws/task-definition.json": '"valueFrom": "arn:aws:ssm:eu-west-1:210987654321:parameter/db"',
    ".aws/buildspec.yml": "image: shop:4f9a2c1",
    ".azure/pipelines/build.yml": "persistCredentials: true\npassword: $(registryPassword)",
    "chart/secret.yaml": KUBERNETES_SECRET + "data:\n  password: {{ .Values.password | b64enc }}",
    "k8s/db-secret.yaml": KUBERNETES_SECRET + "stringData:\n  password: <your password>",
    "k8s/external-secret.yaml": "apiVersion: v1\nkind: ExternalSecret\nspec:\n- secretKey: shop",
    "config/secrets.yml": 'production:\n  secret_key_base: <%= ENV["SECRET_KEY_BASE"] %>',
    "credentials.json": '{"user": "shop", "password": "changeme"}',
    "docs/reset-password.txt": "Forgot it? Follow the link.\nPassword: at least eight letters",
    "src/secrets/package.json": '{"name": "secrets", "version": "1.0.0", "main": "index.js"}',
    "src/secrets/options.json": '{"retries": 3, "backend": "vault"}',
    "secrets/README.md": "Ask the café for a password.",
    ".npmrc": "save-exact=true\n//registry.shop.io/:_authToken=${NPM_TOKEN}",
    ".docker/config.json": '{"credsStore": "desktop"}',
    ".env.development": "PORT=3000\nAPI_URL=http://localhost:8080/v1\nAPI_KEY=",
    ".env.example": "DB_PASSWORD=postgres\nAPI_KEY=your-key-here",
    ".envrc": "use flake\nlayout python3",
    "dev.tfvars": 'region = "us-east-1"\ninstance_type = "t3.micro"',
    "docker-compose.yml": "POSTGRES_PASSWORD: postgres\nURL: postgres://user:password@localhost",
    "compose.yaml": "URL: amqp://shop:rabbit@queue:5672",
    "locales/fr/password.json": '"password": "Clé secrète"',
    ".github/workflows/secrets-scan.yml": "token: ${{ secrets.GITHUB_TOKEN }}",
    "schemas/credentials.json": '"password": {"type": "string"}',
    "pnpm-lock.yaml": "'@inquirer/password': 4.0.23(@types/node@22.19.17)",
    "app.config": 'publicKeyToken="b77a5c561934e089"',
    "settings.py": 'SECRET_KEY = os.environ["KEY"]\nPASSWORD = decode_b64(value)',
    "secrets.py": "password = read_password(path)",
    "src/login.test.ts": f'password: "{PASSWORD}"',
    "docs/setup.md": f"password: {PASSWORD}",
    "settings/Model.tsx": "<Form hasAiApiKey={data.hasAiApiKey} />",
    "auth_test.yaml": "path: tls.secret.key\nvalue: ca\nauthorization: &sharedAuthorization",
    ".gemini/commands/review.toml": f"prompt = 'Flag code like password={PASSWORD}'",
    "redact.sh": r"sed -E 's/(token:\s*bearer\s+)[^ ]+/x/'",
    "login_test.yaml": "it: renders when the password is cleared",
    "design/tokens.json": '"primary": "#1a2b3c"',
    "id_rsa.pub": f"ssh-rsa {KEY_BODY}",
}


def classify_files(project, files):
    """Write and mention `files`. Return "attached" or the reason for skipping, by path."""
    project.write(files)
    expansion = atpath.expand(text="".join(f"@./{path}\n" for path in files), root=project.root)
    statuses = {file.path: "attached" for file in expansion.files}
    return statuses | {skip.path.removeprefix("./"): skip.reason for skip in expansion.skipped}


def test_dedicated_secret_files_are_withheld_regardless_of_content(project):
    files = dict.fromkeys(WITHHELD_BY_PATH.split(), "DEBUG=true\n")
    assert classify_files(project, files) == dict.fromkeys(files, "secret-file")


@pytest.mark.parametrize(
    ("files", "expected"), [(WITHHELD_LINES, "secret-file"), (ATTACHED_LINES, "attached")]
)
def test_other_files_are_classified_by_content(project, files, expected):
    assert classify_files(project, files) == dict.fromkeys(files, expected)


@pytest.mark.parametrize("seed", range(15))
def test_classification_ignores_line_endings_encoding_and_trailing_comments(project, seed):
    generator = random.Random(seed)
    encodings = ("utf-8", "utf-8-sig", "utf-16", "latin-1")
    suffixes = ("", ",", " # clé de José", " ; rotated in May", " // see the wiki", ", // old")
    variants = list(itertools.product(("\n", "\r\n", "\r"), encodings, suffixes))
    files = {}
    for path, text in (WITHHELD_LINES | ATTACHED_LINES).items():
        line_ending, encoding, suffix = generator.choice(variants)
        files[path] = f"# généré\n{text}{suffix}\n".replace("\n", line_ending).encode(encoding)
    expected = dict.fromkeys(WITHHELD_LINES, "secret-file")
    assert classify_files(project, files) == expected | dict.fromkeys(ATTACHED_LINES, "attached")


@pytest.mark.parametrize(
    ("extension", "template"),
    [
        ("md", "Use `{}`."),
        ("log", "GET /?access%3D{} 200"),
        ("jsonl", '{{"output": "line\\n{}"}}'),
        ("go", 'const t = "{}"'),
        ("unknown", "令牌{}。"),
    ],
)
def test_access_tokens_are_detected_in_any_text_file(project, extension, template):
    files = {f"f{index}.{extension}": template.format(token) for index, token in enumerate(TOKENS)}
    assert classify_files(project, files) == dict.fromkeys(files, "secret-file")


def test_random_tokens_are_not_classified_as_placeholders():
    generator = random.Random(0)
    tokens = ("hf_" + "".join(generator.choices(string.ascii_letters, k=34)) for _ in range(1000))
    assert [token for token in tokens if not scan_text(token, classify_path("a.md"))] == []


def test_prompt_is_rejected_for_token_but_not_for_placeholders(project):
    text = "\n".join(PLACEHOLDER_TOKENS)
    assert project.expand(text).prompt == text
    result = project.write({"b.prompt.md": f"Log in.\n{GITHUB_TOKEN}"}).run_in_process(
        "expand", "b.prompt.md"
    )
    assert (result.returncode, result.stdout) == (2, "")
    assert "line 2 holds an access token" in result.stderr
    assert GITHUB_TOKEN not in result.stderr


def test_private_keys_are_withheld_and_certificates_are_attached(project):
    withheld = {
        "notes.txt": f"{format_key_header('PGP ', ' BLOCK')}\nComment: mine\n\n{KEY_BODY}\n",
        "app.json": f'{{"k": "{format_key_header("", "")}\\r\\n{KEY_BODY}"}}',
        "long.py": "# x\n" * 9000 + f'k = ("{format_key_header("RSA ", "")}\\n"\n  "{KEY_BODY}")',
        "bundle.pem": f"{CERTIFICATE}{format_key_header('EC ', '')}\nshort\n",
        "raw.pem": f"{KEY_BODY}\n{KEY_BODY}\n",
    }
    attached = {"ca.pem": CERTIFICATE, "pem.py": f'HEADER = "{format_key_header("", "")}"\n'}
    expected = dict.fromkeys(withheld, "secret-file") | dict.fromkeys(attached, "attached")
    assert classify_files(project, withheld | attached) == expected


@pytest.mark.parametrize(
    "fragment",
    ["a", " ", "\n", '"', "{", "key", "token=", "://a:", "sk-", "PRIVATE KEY-----\nAbc: "],
)
@pytest.mark.parametrize("path", ["a.md", "a.json", "secrets.yaml"])
def test_scan_time_is_linear_on_repetitive_input(path, fragment):
    text = fragment * (100_000 // len(fragment))
    start = time.process_time()
    scan_text(text, classify_path(path))
    assert time.process_time() - start < 3  # a quadratic scan would take minutes
