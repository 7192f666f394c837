"""The fuzzy matcher alone: time per keystroke, and how often the intended file ranks at the top."""

import subprocess
from collections import defaultdict
from statistics import mean

from atpath.base.paths import collect_parent_directories
from benchmarks import peers, queries
from benchmarks.engines import Atpath, Frizbee, Fuzzysort, Fzf
from benchmarks.report import compute_percentile, print_row, report_speedup

MIN_SPEEDUPS = {Frizbee: 2, Fuzzysort: 5, Fzf: 10}  # at 100,000 paths
MIN_VARIANT_HIT_RATE = 0.95


def run_benchmarks(paths, seed):
    engines = {engine_type: engine_type(paths) for engine_type in (Atpath, *MIN_SPEEDUPS)}
    keystroke_ms = {engine_type: [] for engine_type in engines}
    for query in queries.generate_latency_queries(paths, seed):
        for engine_type, engine in engines.items():
            keystroke_ms[engine_type] += map(
                engine.measure_keystroke, queries.list_prefixes(query.text)
            )
            engine.clear()
    for engine in engines.values():
        engine.close()
    for peer_type, min_speedup in MIN_SPEEDUPS.items():
        for percentile_name, fraction in (("p50", 0.5), ("p95", 0.95)):
            report_speedup(
                f"keystroke {percentile_name} vs {peer_type.__name__.lower()}",
                compute_percentile(keystroke_ms[Atpath], fraction),
                compute_percentile(keystroke_ms[peer_type], fraction),
                min_speedup if len(paths) == 100_000 else 1,
            )
    if len(paths) <= 200_000:
        compare_ranking(paths, engines[Atpath].matcher, seed)


def report_ranking(files, seed):
    """Report both measures of ranking for the `files` of one repository."""
    compare_ranking(files, Atpath(files).matcher, seed)
    report_variant_hit_rates([*files, *sorted(collect_parent_directories(files))], seed)


def compare_ranking(paths, matcher, seed, query_count=800):
    """Report how often `matcher` and each peer rank the intended file in the top five."""
    listing, fuzzysort = "\n".join(paths), Fuzzysort(paths)
    generated_queries = queries.generate_queries(paths, query_count, seed)

    def search_with_fzf(text):
        command = [peers.ensure_conda_peers() / "fzf", "--scheme=path", "--filter", text]
        output = subprocess.run(command, input=listing, capture_output=True, text=True).stdout
        return output.split("\n", 5)[:5]

    def compute_hit_rate(search):
        return mean(query.intended_path in search(query.text) for query in generated_queries)

    atpath_rate = compute_hit_rate(lambda text: matcher.search(text, 5))
    for peer_name, search in (("fzf", search_with_fzf), ("fuzzysort", fuzzysort.search_top_five)):
        peer_rate = compute_hit_rate(search)
        print_row(
            f"intended file in the top five, vs {peer_name}",
            f"{atpath_rate:.1%} vs {peer_rate:.1%}",
            meets_target=atpath_rate > peer_rate,
            target="above",
        )
    fuzzysort.close()


def report_variant_hit_rates(paths, seed, query_count=1400):
    """Report how often a file that the query identifies is in the top three, for each style."""
    matcher, hits_by_style = Atpath(paths).matcher, defaultdict(list)
    for query in queries.generate_variant_queries(paths, query_count, seed):
        hits_by_style[query.style].append(query.intended_path in matcher.search(query.text, 3))
    for style, hits in hits_by_style.items():
        print_row(f"  {style}", f"{mean(hits):.1%} of {len(hits)}")
    all_hits = [hit for hits in hits_by_style.values() for hit in hits]
    print_row(
        "identified file in the top three",
        f"{mean(all_hits):.1%} of {len(all_hits)}",
        meets_target=mean(all_hits) >= MIN_VARIANT_HIT_RATE,
        target=f"{MIN_VARIANT_HIT_RATE:.0%}",
    )
