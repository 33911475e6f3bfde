"""Several repos side by side: a column each, with the same rows in each."""

from collections.abc import Callable, Iterator, Sequence

from bot.cards import words
from bot.cards.card import Card, Line, Menu, Option, Section, Span, bold, line, repo_link
from bot.cards.profile import Profile, cadence, hardware, latest_release, some, when
from bot.cards.repo import labelled
from bot.cards.star_chart import comparison_chart, short_names
from scoring.licenses import LicenseClass, describe_license

_Figure = Callable[[Profile], float | None]


def _momentum(profile: Profile) -> float | None:
    return profile.scored.scores.momentum.score


def _durability(profile: Profile) -> float | None:
    return profile.scored.scores.durability.score


def _leader(profiles: Sequence[Profile], figure: _Figure) -> Profile | None:
    """Nobody leads a tie, or a field of one."""
    known = sorted(
        ((round(value), n) for n, each in enumerate(profiles) if (value := figure(each)) is not None)
    )
    return profiles[known[-1][1]] if len(known) > 1 and known[-1][0] > known[-2][0] else None


def compare_card(profiles: Sequence[Profile]) -> Card:
    fastest, safest = _leader(profiles, _momentum), _leader(profiles, _durability)
    verdict = tuple(
        labelled(label, repo_link(leader.name))
        for label, leader in (("Most momentum", fastest), ("Most durable", safest))
        if leader
    )
    day = max(each.day for each in profiles)
    names = short_names([each.name for each in profiles])
    columns = (
        Section(tuple(_column(each, each is fastest, each is safest)), name, inline=True)
        for name, each in zip(names, profiles, strict=True)
    )
    caveats = tuple(_caveats(profiles, names))
    options = tuple(Option(words.shorten(each.name, 100), str(each.id)) for each in profiles)
    return Card(
        title=" vs ".join(names),
        sections=tuple(each for each in (Section(verdict), *columns, *caveats) if each.lines),
        footer=f"As of {words.short_date(day, year=True)}",
        chart=comparison_chart({each.name: each.stars for each in profiles}, day),
        menus=(Menu("Open a repo…", "open", options),),
    )


def _column(profile: Profile, fastest: bool, safest: bool) -> Iterator[Line]:
    facts, gains, labels = profile.facts, profile.scored.scores.gains, profile.scored.labels
    license = describe_license(facts.license)
    _, released = latest_release(profile)
    commit = facts.last_human_commit or facts.last_commit
    cells: dict[str, str | Span | None] = {
        "Momentum": Span(words.score(_momentum(profile)), "bold" if fastest else "plain"),
        "Durability": Span(words.score(_durability(profile)), "bold" if safest else "plain"),
        "Stars": words.count(gains.stars),
        "This week": words.signed(gains.week),
        "Licence": _LICENSE_WORDS.get(license.kind, license.name),
        "Releases": "none" if facts.releases == 0 else cadence(profile) or words.count(facts.releases),
        "Latest": when(released, profile) if released else None,
        "Commit": when(commit, profile) if commit else None,
        "Contributors": None if facts.contributors is None else f"{facts.contributors:,}",
        "Top author": None if facts.top_author_share is None else f"{facts.top_author_share:.0%}",
        "Hardware": some([*hardware(profile)[: bool(labels.cuda_version)], *labels.tags], 4)
        or (None if facts.readme_length is None else "none named"),
    }
    return (labelled(label, value or words.UNKNOWN) for label, value in cells.items())


_LICENSE_WORDS = {
    LicenseClass.UNKNOWN: words.UNKNOWN,
    LicenseClass.NONE: "none",
    LicenseClass.UNRECOGNISED: "not recognised",
}


def _unknowns(profile: Profile) -> list[str]:
    scores = profile.scored.scores
    history = ["stars"] if scores.gains.stars is None else ["star history"] * (scores.gains.week is None)
    return history + [part.name for part in scores.durability.parts if part.score is None]


def _caveats(profiles: Sequence[Profile], names: Sequence[str]) -> Iterator[Section]:
    newest = max(each.day for each in profiles)
    warnings, unknowns = [], []
    for name, each in zip(names, profiles, strict=True):
        flags = [flag for flag in each.scored.scores.durability.flags if not flag.endswith("unknown")]
        if each.scored.scores.momentum.unusual_burst:
            flags.append("unusual burst of stars")
        if (newest - each.day).days > 1:
            flags.append(f"last seen on {words.short_date(each.day, year=True)}")
        if flags:
            warnings.append(line(bold(name), f": {'; '.join(flags)}"))
        if missing := _unknowns(each):
            unknowns.append(line(bold(name), f": {', '.join(missing)}"))
    yield Section(tuple(warnings), "Watch out")
    yield Section(tuple(unknowns), "Unknown")
