from dataclasses import replace
from math import log

import numpy as np
import pytest
import torch

from extraction.bag.batches import Batcher
from extraction.bag.lessons import Lessons, Source
from extraction.bag.loss import loss
from extraction.bag.network import BagNetwork
from extraction.bag.settings import settings_for
from extraction.bag.tokens import tokenise
from extraction.distant.labelling import label
from extraction.types import Additions, Example
from tests.extraction.distant.toy import SCHEMA, fact, labelled, rejecting

SETTINGS = settings_for("fast", "en")
FACTS = [fact("pump", "has", "leak"), fact("fan", "has", "rust")]


def first_step(corpus, settings=SETTINGS):
    result = label(corpus, FACTS, SCHEMA, settings.reach)
    lessons = Lessons.of(result)
    usable = np.ones(len(lessons.bag), dtype=bool)
    return result.candidates, lessons.epoch(usable, settings, np.random.default_rng(0))[0]


def test_each_source_leaves_its_own_classes_open():
    corpus = [
        labelled("pump leak", ("pump", "has", "leak")),
        rejecting("pump stops leak", "pump", "has", "leak"),
        labelled("pump without leak"),
        Example("pump leak or rust"),
    ]
    lessons = Lessons.of(label(corpus, FACTS, SCHEMA, SETTINGS.reach))
    classes = np.array(["NA", *SCHEMA.relations])
    taught = zip(lessons.source, lessons.open_classes, strict=True)
    assert [(source, " ".join(classes[flags])) for source, flags in taught] == [
        (Source.ACCEPTED, "has"),
        (Source.DENIED, "NA prevents touches"),
        (Source.DENIED, "NA touches"),
        (Source.FACT, "has"),
        (Source.GUESS, "NA"),
    ]


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_rejection_costs_only_the_probability_of_its_own_relation(preset):
    settings = settings_for(preset, "en")
    corpus = [Example("fan rust"), rejecting("pump stops leak", "pump", "has", "leak")]
    candidates, step = first_step(corpus, settings)
    tokens = tokenise(candidates, settings)
    network = BagNetwork(settings, SCHEMA, len(tokens.vocabulary))
    # NA 0.5, has 0.2 and prevents 0.3, since the ontology rules out the last class.
    bias = torch.tensor([5.0, 2.0, 3.0, 90.0]).log()
    weight = torch.zeros_like(network.classifier.weight)
    network.classifier.load_state_dict({"weight": weight, "bias": bias})
    batch = Batcher(candidates, tokens, settings).batch(step.instances, torch.device("cpu"))
    expected = -(settings.fact_weight * log(0.2) + log(0.8)) / 2
    assert loss(network, batch, step).item() == pytest.approx(expected)


def test_guesses_only_make_up_for_a_lack_of_denials():
    corpus = [Example("pump leak\npump rust\nfan leak"), labelled("pump without leak")]
    lessons_drawn = [
        len(first_step(corpus, replace(SETTINGS, negatives_per_positive=wanted))[1].group)
        for wanted in (1, 2, 9)
    ]
    assert lessons_drawn == [2, 3, 4]


def test_a_huge_bag_gives_a_step_only_a_few_of_its_sentences():
    _, step = first_step([Example("pump leak\n" * 2000)])
    assert len(set(step.instances)) == len(step.instances) == SETTINGS.sentences_per_bag


def test_bags_attend_only_to_bags_of_their_own_label():
    corpus = [Example("pump leak\nfan rust\npump rust\nfan leak")]
    candidates, step = first_step(corpus, replace(SETTINGS, bag="mean", group_size=4))
    sentences = candidates.mentions.sentence[candidates.instances.head[step.instances]]
    groups = [sorted(sentences[step.group[step.lesson] == group]) for group in range(2)]
    assert sorted(groups) == [[0, 1], [2, 3]]


def test_an_earlier_passage_leaves_a_later_relation_open():
    later = Additions(kinds=frozenset({("part", "prevents", "fault")}))
    corpus = [labelled("pump stops leak")._replace(additions=later)]
    [flags] = Lessons.of(label(corpus, FACTS, SCHEMA, SETTINGS.reach)).open_classes
    assert flags.tolist()[:3] == [True, False, True]  # NA, has, prevents
