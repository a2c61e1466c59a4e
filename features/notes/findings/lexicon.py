"""HPO's names as sets of concepts, compiled once for each release and each version of the rules."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ranker.features.notes.rules import fingerprint, listed, rules
from ranker.features.notes.words.glossary import Glossary, Word
from ranker.features.notes.words.roles import AND, COMMA, DIRECTION, QUALITY, THING, WITH
from ranker.features.notes.words.spelling import long_forms
from ranker.features.notes.words.stems import plain
from ranker.features.notes.words.tokens import plain_phrase
from ranker.features.notes.words.vocabulary import Vocabulary, entry
from ranker.features.support import storage
from ranker.features.support.arrays import Array, Strings
from ranker.features.support.home import cached_folder
from ranker.features.vocabulary.ontology import Ontology

# How far a name can be trusted to mean its term. The lowest wins. Denials ("intact palate") and
# inexact synonyms count only in their own words.
DENIAL, WRITTEN, LABEL, EXACT, INEXACT, DERIVED = range(6)
ABBREVIATION = re.compile(r"[A-Z][A-Z0-9]*[a-z]?[A-Z0-9]+s?")
HPO_ID = re.compile(r"HP:\d{7}")
MEASURING = ("laboratory", "measurements", "statements", "descriptions")  # rule files read with each note
EITHER = re.compile(r"(\w+)/(\w+)")
# One word can stand for another where HPO's synonyms swap them in this many terms, and this share of its own.
FEWEST_SWAPS, LEAST_SWAPPED = 2, 0.2
ARTICLE = re.compile(r"(?:^A| a) (?=[a-z])|'s\b")

Meaning = tuple[int | None, dict[str, int]]  # the term that a name usually means, and that of each wording


class Name(NamedTuple):
    term: int
    trust: int
    wording: str
    is_list: bool  # it has its own "and", "with" or comma


@dataclass(frozen=True)
class Lexicon:
    # JSON: a tree of each name's concepts, the rarest first. The name's number is a leaf, or stands under "".
    tree: Strings
    meanings: Strings  # JSON: the Meaning of each name
    is_list: Array  # whether each name has its own "and", "with" or comma
    tables: Strings  # JSON: cues, near concepts, abbreviations and known words
    ids: Strings  # JSON: the term of each id's digits

    @classmethod
    def of(cls, ontology: Ontology) -> Self:
        glossary = Glossary.of(_cues())
        vocabulary = Vocabulary(glossary)
        optional = set(glossary.concepts_of(rules("words")["optional"]))
        ignored = {plain_phrase(name) for name in listed(rules("names")["ignored"])}
        ignored_pattern = re.compile(rules("names")["ignored_pattern"])
        names: dict[frozenset[str], list[Name]] = defaultdict(list)
        abbreviations: dict[str, set[int]] = defaultdict(set)
        written: dict[str, set[int]] = {}
        for text, term, trust in _wordings(ontology):
            if ABBREVIATION.fullmatch(text):
                abbreviations[text].add(term)
                written |= {text: {term}} if trust == WRITTEN else {}
            elif trust == WRITTEN or not (ignored_pattern.search(text) or plain_phrase(text) in ignored):
                words = vocabulary.words_of(ARTICLE.sub(" ", text))
                for concepts, name in _names(words, term, trust, optional):
                    names[concepts].append(name)
        named = {form for meanings in names.values() for name in meanings for form in name.wording.split()}
        defined = set(re.findall(r"[a-z]{2,}", " ".join([*ontology.definitions, *ontology.labels]).lower()))
        met = {token: vocabulary[token] for token in sorted(defined | named) if token.isalpha()}
        special = {token for token, word in met.items() if word.cue or word.denies}
        known = {
            token: entry(word) for token, word in met.items() if not (token in special or " " in word.form)
        }
        real = {*named, *special, *map(plain, listed(rules("words")["not_slips"]))}
        glossary.near = _near(names, glossary)
        is_phenotype, carried = ontology.is_phenotype.tolist(), ontology.carried_forward
        tables = {
            "glossary": vars(glossary),
            "abbreviations": _abbreviations(abbreviations | written, written.keys(), ontology),
            "terms": {id: carried.get(id) for id in HPO_ID.findall(str([rules(name) for name in MEASURING]))},
            "known": known,
            "real": real - known.keys(),
            "long_forms": long_forms(named),
            **{group: _terms_under(ids, ontology) for group, ids in rules("cues")["terms"].items()},
        }
        ids = {id[3:]: term for id, term in carried.items() if is_phenotype[term]}
        counts, depths = (
            Counter(concept for concepts in names for concept in concepts),
            ontology.depth.tolist(),
        )
        paths = [sorted(concepts, key=lambda concept: (counts[concept], concept)) for concepts in names]
        ranked = [
            sorted(own, key=lambda name: (name.trust, depths[name.term], name.term)) for own in names.values()
        ]
        is_list = np.array(
            [any(name.is_list for name in own if name.trust == own[0].trust) for own in ranked]
        )
        tree = _tree([(path, number) for number, path in enumerate(paths)])
        return cls(
            _json([tree]),
            _json(map(_meaning, ranked)),
            is_list,
            _json([tables]),
            _json([ids]),
        )


def _json(values: Iterable[Any]) -> Strings:
    return Strings.of(json.dumps(value, default=sorted) for value in values)


def _tree(paths: list[tuple[list[str], int]]) -> Any:
    if len(paths) == 1 and not paths[0][0]:
        return paths[0][1]
    branches = defaultdict(list)
    for path, number in paths:
        branches[path[0] if path else ""].append((path[1:], number))
    return {concept: _tree(own) for concept, own in branches.items()}


def _terms_under(ids: list[str], ontology: Ontology) -> list[int]:
    tops = [term for id in ids if (term := ontology.carried_forward.get(id)) is not None]
    return sorted({term for top in tops for term in ontology.descendants[top].tolist()})


def wording_of(words: Iterable[Word]) -> str:
    """Spell words whatever their order. All that deny a finding count as one, "normal"."""
    return " ".join(sorted(["normal" if word.denies else word.form for word in words]))


def _meaning(ranked: list[Name]) -> Meaning:
    usual = next((name.term for name in ranked if name.trust not in (DENIAL, INEXACT)), None)
    return usual, {name.wording: name.term for name in reversed(ranked)}


def compiled_folder(ontology: Ontology) -> Path:
    name = f"lexicon-{ontology.release}-{len(ontology)}-{len(ontology.synonyms)}-{fingerprint()}"
    return cached_folder(name, lambda draft: storage.save(Lexicon.of(ontology), draft))


def _cues() -> dict[str, str]:
    """Return negspacy's clinical cues, with those of the rules added over them."""
    from negspacy.termsets import termset

    patterns = termset("en_clinical").get_patterns()
    cues = {phrase: cue for kind, cue in rules("cues")["negspacy"].items() for phrase in patterns[kind]}
    cues |= {phrase: cue for cue, phrases in rules("cues")["cues"].items() for phrase in listed(phrases)}
    for pairs in rules("cues")["pairs"]:
        for first, second in product(listed(pairs["first"]), listed(pairs["second"])):
            cues.setdefault(f"{first} {second}", pairs["kind"])
    by_forms = {plain_phrase(phrase): cue for phrase, cue in cues.items()}
    return {phrase: cue for phrase, cue in by_forms.items() if cue != "none"}


def _abbreviations(
    meanings: dict[str, set[int]], written: Collection[str], ontology: Ontology
) -> dict[str, list[tuple[int | None, str]]]:
    """Map each abbreviation to its terms, each with a pattern for the words that it needs nearby."""
    own = rules("abbreviations")
    senses: dict[str, list[tuple[int | None, str]]] = {
        text: [(term, "*" if len(terms) == 1 else "") for term in sorted(terms)]
        for text, terms in meanings.items()
        if text in written or (len(text) > 2 and text not in listed(own["ignored"]))
    }
    for text, contexts in own["by_context"].items():
        senses[text] = [
            (ontology.carried_forward.get(id), "|".join(listed(own["contexts"][context])))
            for id, context in contexts.items()
        ]
    return senses | {
        text.lower(): senses[text] for text in listed(own["also_in_lower_case"]) if text in senses
    }


def _wordings(ontology: Ontology) -> Iterator[tuple[str, int, int]]:
    is_phenotype = ontology.is_phenotype.tolist()
    wordings = [(label, term, LABEL) for term, label in enumerate(ontology.labels)]
    synonyms = zip(ontology.synonyms, ontology.synonym_terms.tolist(), ontology.synonym_kinds, strict=True)
    wordings += [
        (text, term, EXACT if kind.startswith("EXACT") else INEXACT) for text, term, kind in synonyms
    ]
    for id, texts in rules("names")["added"].items():
        if (term := ontology.carried_forward.get(id)) is not None:
            wordings += [(text, term, WRITTEN) for text in listed(texts)]
    for text, id in _levels():
        if (term := ontology.carried_forward.get(id)) is not None:
            wordings.append((text, term, WRITTEN))
    for text, term, trust in wordings:
        if is_phenotype[term]:
            yield text, term, trust
            if "/" in text and trust != WRITTEN and EITHER.search(text):
                yield EITHER.sub(r"\1", text), term, DERIVED
                yield EITHER.sub(r"\2", text), term, DERIVED


def _levels() -> Iterator[tuple[str, str]]:
    """Yield the wordings of a laboratory value that is only called high or low, each with its id."""
    for measure in rules("laboratory")["measure"]:
        for side, levels in rules("laboratory")["levels"].items():
            for name, level in product(listed(measure["names"]), listed(levels)) if side in measure else ():
                yield f"{level} {name}", measure[side]


def _names(
    words: list[Word], term: int, trust: int, optional: set[str]
) -> Iterator[tuple[frozenset[str], Name]]:
    """Yield a wording's concepts, and the same without the words that clinicians leave out."""
    meant = [word for word in words if word.concepts]
    concepts = frozenset(concept for word in meant for concept in word.concepts)
    denies = any(word.denies for word in meant)
    if trust != WRITTEN and (denies or len(concepts) == 1 < len(meant)):
        return
    trust = DENIAL if denies else trust
    is_list = any(word.role in (AND, COMMA, WITH, DIRECTION) for word in words)
    name = Name(term, trust, wording_of(meant), is_list)
    if concepts:
        yield concepts, name
    roles = {word.role for word in meant if not optional.issuperset(word.concepts)}
    # "Abnormal protein" would say too little to mean a level in the blood.
    is_vague = "abnormal" in name.wording and "morphology" not in name.wording
    if concepts & optional and roles >= {THING, QUALITY} and trust in (LABEL, EXACT) and not is_vague:
        yield concepts - optional, name._replace(trust=DERIVED)


def _near(names: dict[frozenset[str], list[Name]], glossary: Glossary) -> dict[str, list[str]]:
    """Map a concept to those it can stand for: by the rules, or as HPO's synonyms swap the two."""
    by_term = defaultdict(list)
    for concepts, meanings in names.items():
        for term in {name.term for name in meanings if name.trust in (LABEL, EXACT)}:
            by_term[term].append(concepts)
    uses: Counter[str] = Counter()
    swaps: Counter[frozenset[str]] = Counter()
    for wordings in by_term.values():
        if len(wordings) > 1:
            uses.update(frozenset.union(*wordings))
            swaps.update(
                {a ^ b for a, b in combinations(wordings, 2) if len(a) == len(b) > 1 and len(a ^ b) == 2}
            )
    near: dict[str, set[str]] = defaultdict(set)
    never = set(glossary.concepts_of(rules("words")["never_near"]))
    for pair, count in swaps.items():
        for concept in pair:
            if (
                count >= max(FEWEST_SWAPS, LEAST_SWAPPED * uses[concept])
                and not pair & never
                and len(pair.intersection(glossary.qualities)) != 1
            ):
                near[concept] |= pair - {concept}
    for word, others in rules("words")["near"].items():
        near[glossary.concepts_of(word)[-1]].update(glossary.concepts_of(others))
    return {concept: sorted(others) for concept, others in sorted(near.items())}
