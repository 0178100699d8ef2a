"""The words of the findings keep to their style."""

import re
from string import Formatter

import pytest

import gameworks as gw
from gameworks.analysis.findings.figures import Count, Gain, Names, Share
from gameworks.analysis.findings.finding import finding, wordings
from gameworks.stats.payoff_metric import PayoffMetric

pytestmark = pytest.mark.quick

OUR_TERMS = re.compile(
    r"\b(firing|fires|lander|variant|sobol|margin|win share|seat \d|points?)\b", re.I
)
FIGURES = re.compile(
    r"mean|even|share|gain|lead|taken|used|with_it|without|worth|theirs|value|low|high"
)
SENTENCES = [
    (kind, sentence)
    for kind, parts in wordings().items()
    for part, text in parts.items()
    for sentence in ([text] if isinstance(text, str) else text)
    if part != "tone" and "." not in kind  # those with a dot are for researchers
]


def test_no_sentence_has_a_term_of_ours_or_more_than_two_figures():
    for kind, sentence in SENTENCES:
        parts = list(Formatter().parse(sentence))
        assert not OUR_TERMS.search(" ".join(text for text, *_ in parts)), kind
        assert sum(bool(name and FIGURES.search(name)) for _, name, *_ in parts) <= 2, kind


def test_a_sentence_whose_fact_is_missing_is_left_out_and_names_stay_text():
    told = finding("table_wins", who="{the} team", share=Share(0.5), together=False)
    assert told.text == "{the} team wins 50% of games."


def test_a_figure_of_0_is_not_missing_and_a_name_stays_as_it_is_typed():
    assert "against 0.0% before" in finding("compare.cut_off", change="x", before=0.0, after=1).text
    assert finding("tournament.first", best="random").text == "random ranks first."


def test_a_finding_is_data_too():
    (told,) = gw.compare("pig", {}, "hold", 100, seed=1).to_dict()["findings"]
    assert told["kind"] == "compare.same" and f"{told['figures']['bound']:.2%}" in told["headline"]


def test_figures_read_as_a_designer_would_say_them():
    wins = PayoffMetric(confidence=0.95)
    assert f"{Share(0.98):times}; {Share(0.005):times}" == "98 times in 100; 5 times in 1,000"
    assert f"{Gain(0.01, wins):gets}; {Gain(-0.163, wins):gets}" == (
        "wins 1 more game in 100; wins 16 fewer games in 100"
    )
    assert f"{Count(1, 'turn')}, {Names(['A', 'B']):is/are}" == "1 turn, are"
