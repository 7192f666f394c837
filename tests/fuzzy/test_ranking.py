"""Ranking of typical queries."""

import pytest

from atpath.base.paths import collect_parent_directories
from atpath.fuzzy.matcher import Matcher

FILES = [
    "web/components/SideNav.tsx",
    "web/components/SideNavMenu.tsx",
    "e2e/side-nav.spec.ts",
    "web/app/(app)/[account]/assistant/RuleForm.tsx",
    "web/app/(app)/[account]/assistant/RuleForm.test.ts",
    "web/rule-format.ts",
    "web/app/api/stripe/webhook/route.ts",
    "web/stripe-webhook-events.ts",
    "web/utils/gmail/client.ts",
    "web/utils/gmail/client.test.ts",
    "web/__tests__/gmail-client.ts",
    "web/getMailClient.ts",
    "web/prisma/schema.prisma",
    "web/case-schema.ts",
    "show-cache-map.ts",
    "server/user_service.py",
    "server/oauth2_client.py",
    "server/S3Bucket.java",
    "server/__init__.py",
    "docs/résumé-été.md",
    "docs/readme.md",
    ".env",
    "env.ts",
]


@pytest.fixture(scope="module")
def matcher():
    return Matcher().with_changes([*FILES, *collect_parent_directories(FILES)])


@pytest.mark.parametrize(
    ("queries", "expected"),
    [
        (
            "side-nav side_nav side.nav side/nav sidenav SideNav sideNav SIDE_NAV side-nav.tsx"
            " side-n nav-side NavSide components/side-nav sdie-nav sidneav",
            "web/components/SideNav.tsx",
        ),
        (
            "rule-form rule_form.tsx ruleform assistant-rule-form assist/rule_form rule-from",
            "web/app/(app)/[account]/assistant/RuleForm.tsx",
        ),
        (
            "stripe-webhook StripeWebhook stripewebhook stripe.webhook api_stripe_webhook",
            "web/app/api/stripe/webhook/",
        ),
        (
            "gmail-client gmailclient GmailClient gmail_client.ts gmail/client",
            "web/utils/gmail/client.ts",
        ),
        (
            "shcema scema schhema schwma chema shcema.prisma prisma/shcema",
            "web/prisma/schema.prisma",
        ),
        ("UserService user-service userservice.py usre-serv sevrice", "server/user_service.py"),
        ("oauth-2-client OAuth2Client oauth2client", "server/oauth2_client.py"),
        ("s3-bucket s-3-bucket s3_bukcet", "server/S3Bucket.java"),
        ("init __init__ __init__.py server-init", "server/__init__.py"),
        ("résumé_été RésuméÉté resume-ete resumeete rséumé", "docs/résumé-été.md"),
        (".env .e .", ".env"),
    ],
)
def test_every_query_variant_ranks_path_first(matcher, queries, expected):
    first_matches = {query: matcher.search(query, 1) for query in queries.split()}
    assert first_matches == {query: [expected] for query in queries.split()}


def test_typo_outranks_scattered_letters():
    paths = ["src/app/prisma/schema.prisma", "src/app/case-schema.ts", "pushedcinema.ts"]
    assert Matcher().with_changes(paths).search("shcema") == paths


def test_correct_spelling_outranks_typo():
    paths = ["src/app/parsers/from-json.ts", "form.ts"]
    assert Matcher().with_changes(paths).search("from") == paths


@pytest.mark.parametrize("query", ["gmial-client", "client-gmail", "web-client", "gmail-cli"])
def test_words_match_across_directories(query):
    paths = ["web/utils/gmail/client.ts", "web/utils/gmail/label.ts"]
    assert Matcher().with_changes(paths).search(query) == paths[:1]


@pytest.mark.parametrize("query", ["cart-item", "CartItem", "cart_i", "cart-itme"])
@pytest.mark.parametrize(
    "test_path",
    [
        "cart-item.test.ts",
        "cart-item.spec.ts",
        "cart_item_test.go",
        "CartItemTest.java",
        "test_cart_item.py",
        "tests/cart_item.py",
        "__tests__/CartItem.tsx",
    ],
)
def test_source_outranks_test_and_snapshot(query, test_path):
    source, snapshot = "packages/shop/src/components/CartItem.tsx", "__snapshots__/CartItem.snap"
    matches = Matcher().with_changes([source, test_path, snapshot]).search(query)
    assert matches[0] == source
    assert set(matches[1:]) == {test_path, snapshot}


def test_query_containing_test_ranks_test_file_first():
    paths = ["src/CartItem.test.tsx", "src/CartItem.tsx"]
    assert Matcher().with_changes(paths).search("cart-item-test", 1) == paths[:1]


@pytest.mark.parametrize("query", ["...", "--", "_"])
def test_separator_only_query_matches_literally(query):
    assert Matcher().with_changes([".env", "a-b.ts"]).search(query) == []
