"""From a batch of citations to their mentions and predications."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, Mask, concatenate, index_in, pair_keys, run_starts, take, to_numpy
from udfs.mentions.find import Mentions, find_mentions, mention_rows
from udfs.mentions.lexicon import TRAITS, Lexicon
from udfs.mentions.matching import look_up
from udfs.predications.clauses import read_clauses
from udfs.predications.engine import Engine, Pairs, relate
from udfs.predications.grammar import Grammar, Rule
from udfs.predications.implied import in_abstract, same_concept, titled, with_subjects
from udfs.predications.phrases import find_phrases
from udfs.text.tokens import Tokens, tokenize_citations
from udfs.text.words import read_terms
from udfs.vocabulary.tables import MAX_TERM_WORDS

SOURCE = "citemill"
CITATIONS_PER_BATCH = 7_500  # half a shard, which bounds a worker's memory
LESSENING_REACH = 6  # tokens, as in "inversely associated with the severity of atrophy"


class Predications(NamedTuple):
    """Indices: of mentions, and of the grammar's predicates, rules and names of patterns."""

    subject: Ints
    predicate: Ints
    object: Ints
    negated: Mask
    rule: Ints
    pattern: Ints


def annotate(citations: pa.Table, lexicon: Lexicon, grammar: Grammar) -> tuple[pa.Table, pa.Table]:
    """Mentions and predications, in reading order. The column `row` indexes the citations."""
    found = []
    for start in range(0, max(len(citations), 1), CITATIONS_PER_BATCH):
        tokens = tokenize_citations(citations.slice(start, CITATIONS_PER_BATCH))
        mentions = find_mentions(tokens, lexicon)
        predications = find_predications(mentions, tokens, lexicon, grammar)
        mentions = _as_drug_induced(mentions, predications, tokens, lexicon, grammar)
        tables = mention_rows(mentions, tokens, lexicon), _rows(predications, mentions, tokens, lexicon, grammar)
        found.append([table.set_column(0, "row", [table["row"].to_numpy() + start]) for table in tables])
    mention_table, predication_table = map(pa.concat_tables, zip(*found, strict=True))
    return mention_table, predication_table


def find_predications(mentions: Mentions, tokens: Tokens, lexicon: Lexicon, grammar: Grammar) -> Predications:
    # Abstract notions are never arguments, and their words ("risk factor") may be a pattern's.
    concrete = np.flatnonzero(~lexicon.is_a(mentions.concept, TRAITS["concept"]))
    found = _first_for_each_pair(_apply_rules(take(mentions, concrete), tokens, lexicon, grammar))
    found = found._replace(subject=concrete[found.subject], object=concrete[found.object])
    found = take(found, mentions.concept[found.subject] != mentions.concept[found.object])
    return take(found, ~_overruled(found, mentions, tokens, grammar))


def _as_drug_induced(
    mentions: Mentions, found: Predications, tokens: Tokens, lexicon: Lexicon, grammar: Grammar
) -> Mentions:
    """In an abstract where a drug causes dyskinesia, "dyskinesia" is MeSH's drug-induced dyskinesia."""
    causes = (np.array(grammar.predicates) == "CAUSES")[found.predicate] & ~found.negated
    effects = take(mentions, found.object[causes & lexicon.is_a(mentions.concept[found.subject], TRAITS["drug"])])
    names = pc.binary_join_element_wise("drug-induced", tokens.spans(effects.first, effects.last), " ")
    index, induced = look_up(read_terms(names, MAX_TERM_WORDS), lexicon)
    keys = (pair_keys(tokens.row[each.first], each.concept) for each in (mentions, take(effects, index)))
    place = index_in(*keys)
    concept = mentions.concept.copy()
    concept[place != NOWHERE] = induced.concept[place[place != NOWHERE]]
    return mentions._replace(concept=concept)


def _rows(found: Predications, mentions: Mentions, tokens: Tokens, lexicon: Lexicon, grammar: Grammar) -> pa.Table:
    subjects, objects = take(mentions, found.subject), take(mentions, found.object)
    sentences, sentence = np.unique(tokens.sentence[objects.last], return_inverse=True)
    return pa.table(
        {
            "row": tokens.row[subjects.first],
            "subject_id": lexicon.ids.take(subjects.concept),
            "subject_text": tokens.spans(subjects.first, subjects.last),
            "predicate": pa.array(grammar.predicates).take(found.predicate),
            "object_id": lexicon.ids.take(objects.concept),
            "object_text": tokens.spans(objects.first, objects.last),
            "negated": found.negated,
            "sentence": tokens.sentence_texts(sentences).take(sentence),
            "source": pa.repeat(SOURCE, len(sentence)),
            "rule": pa.array(grammar.pattern_names).take(found.pattern),
        }
    )


def _apply_rules(mentions: Mentions, tokens: Tokens, lexicon: Lexicon, grammar: Grammar) -> Predications:
    items = read_clauses(tokens, mentions, grammar.english)
    traits = lexicon.traits[mentions.concept]
    phrases = find_phrases(items, np.append(traits, np.int32(0)).take(items.mention), grammar.english)
    engine, found, blamed = Engine(items, phrases, grammar.english), [], np.zeros(len(traits), dtype=bool)
    earlier_patterns = 0
    for number, rule in enumerate(grammar.rules):
        if rule.implied:
            pairs = _implied_pairs(rule, *engine.objects(rule), blamed, traits, mentions, tokens)
        else:
            pairs = engine.apply(rule)
        if rule.needs_hierarchy:
            pairs = take(pairs, lexicon.descends(mentions.concept[pairs.subject], mentions.concept[pairs.object]))
        if rule.unless_lessened:
            pairs = take(pairs, ~_is_lessened(mentions.first[pairs.object], tokens, grammar))
        predicates = [each.predicate for each in rule.relations]
        if not rule.implied:
            blamed[pairs.subject[(np.array(predicates) == "CAUSES")[pairs.relation] & ~pairs.negated]] = True
        predicate = np.array(list(map(grammar.predicates.index, predicates)))[pairs.relation]
        of_rule, pattern = np.full(len(predicate), number), earlier_patterns + pairs.pattern
        found.append(Predications(pairs.subject, predicate, pairs.object, pairs.negated, of_rule, pattern))
        earlier_patterns += len(rule.patterns)
    return concatenate(found)


def _is_lessened(token: Ints, tokens: Tokens, grammar: Grammar) -> Mask:
    earlier = np.maximum(token[:, None] - np.arange(1, LESSENING_REACH + 1), 0)
    words = pc.utf8_lower(tokens.words.take(tokens.word[earlier.ravel()]))
    lessens = to_numpy(pc.is_in(words, pa.array(grammar.english.lessening, pa.string()))).reshape(earlier.shape)
    return (lessens & (tokens.sentence[earlier] == tokens.sentence[token, None])).any(axis=1)


def _implied_pairs(
    rule: Rule, objects: Ints, pattern: Ints, blamed: Mask, traits: Ints, mentions: Mentions, tokens: Tokens
) -> Pairs:
    """Pairs of mentions. What the abstract blames is preferred to whatever else its title names."""
    candidates = np.flatnonzero(traits & rule.subjects)
    subjects = titled(candidates, mentions, tokens)
    is_blamed = same_concept(subjects, np.flatnonzero(blamed), mentions, tokens)
    row = tokens.row[mentions.first[subjects]]
    subjects = subjects[is_blamed if rule.implied == "blamed" else is_blamed | ~np.isin(row, row[is_blamed])]
    index, subjects = with_subjects(objects, subjects, candidates, mentions, tokens)
    kept, relation = relate(rule, traits[subjects], traits[objects[index]])
    return Pairs(
        subjects[kept], objects[index[kept]], relation, pattern[index[kept]], np.zeros(len(relation), dtype=bool)
    )


def _first_for_each_pair(found: Predications) -> Predications:
    earlier, later = np.minimum(found.subject, found.object), np.maximum(found.subject, found.object)
    order = np.lexsort((later, earlier))
    return take(found, order[run_starts(earlier[order], later[order])])


def _overruled(found: Predications, mentions: Mentions, tokens: Tokens, grammar: Grammar) -> Mask:
    """Does the abstract give the same two concepts a predicate that the rule yields to?"""
    yields = np.array([[each in rule.yields_to for each in grammar.predicates] for rule in grammar.rules])
    _, subject = np.unique(in_abstract(found.subject, mentions, tokens), return_inverse=True)
    _, pair = np.unique(pair_keys(subject, mentions.concept[found.object]), return_inverse=True)
    asserted = np.zeros((len(pair), len(grammar.predicates)), dtype=bool)
    asserted[pair[~found.negated], found.predicate[~found.negated]] = True
    return (asserted[pair] & yields[found.rule]).any(axis=1)
