"""Past a limit, a command refuses with one short message. Just inside, it works. Both under a cap."""

import json
import shlex
import sys
from typing import NamedTuple

import pytest

from support.capped import run_capped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

# Several times what all cases take, and far less than one of them would without its limit.
CPU_SECONDS = 60
HUGE = 10**12
ONE_BLOCK = "blocks: [{game: stag_hunt}]\n"
TWO_STRATEGIES = "strategies: [tit_for_tat, grudger]\n"
TREE = 'EFG 2 R "" {"a"}\n'


class Case(NamedTuple):
    command: str
    files: dict[str, str]
    printed: str


def each(pattern, count, between=", "):
    """Repeat a pattern, in which `#` counts from 0 and `@` from 1."""
    return between.join(pattern.replace("#", str(n)).replace("@", str(n + 1)) for n in range(count))


def command(line, printed):
    return Case(line, {}, printed)


def study(text, printed):
    return Case("check s.yaml", {"s.yaml": text}, printed)


def page(markdown, printed):
    return Case(
        "check s.yaml", {"s.yaml": ONE_BLOCK + "before: [instructions: a.md]", "a.md": markdown}, printed
    )


def played(definition, printed, more=""):
    return study(f"games: {{g: {definition}}}\nblocks: [{{game: g}}]\n{more}", printed)


def game(text, printed, suffix="yaml"):
    return Case(f"solve g.{suffix}", {f"g.{suffix}": text}, printed)


def pnml(inner, printed, before=""):
    return game(f'{before}<pnml><net id="n">{inner}</net></pnml>', printed, "pnml")


def lab(name, text, printed):
    return Case(f"{name} t.yaml", {"t.yaml": TWO_STRATEGIES + text}, printed)


def samples(text, printed):
    return Case("periphery train a.csv --out m.json", {"a.csv": text}, printed)


def model(columns, dimensions, number):
    keys = {"columns": ["x"] * columns, "labels": ["a", "b"], "frames": [[number] * columns, [0] * columns]}
    text = json.dumps({**keys, "dimensions": dimensions, "reach": 1})
    return Case("periphery classify m.json a.csv", {"m.json": text, "a.csv": "1"}, "is not a model")


def graph(gestures):
    return f"{{kind: graph, beats: {{{each('g#: []', gestures)}}}}}"


def matrix(actions):
    rows = f"a: &row {{a: &cell [1, 2], {each('a#: *cell', actions - 1)}}}, {each('a#: *row', actions - 1)}"
    return f"{{kind: matrix, actions: [a, {each('a#', actions - 1)}], payoffs: {{{rows}}}}}"


def draining(tokens, idle_places):
    return f"kind: net\nplaces: {{p: {tokens}, {each('p#: 0', idle_places)}}}\n"


def past_a_limit():
    blocks = f"blocks: [&b {{game: stag_hunt}}{', *b' * 999}]\n"
    treatments, parts = f"treatments: {{{each('t#: {}', 100)}}}\n", f"parts: [{each('{}', 100)}]\n"
    fine = ", ".join(f"a{n}: [1/{10**399 + n}]" for n in range(4))
    return {
        "size": study("#" * (2**20 + 1), "larger than the limit of 1 MiB"),
        "aliases": study("a0: &a0 [x, x]\n" + each("a@: &a@ [*a#, *a#]", 60, "\n"), "500,000 values"),
        "aliases of text": study(
            f"a: &a {'x' * 50_000}\nb: &b [{'*a,' * 99}]\nc: [{'*b,' * 999}]", "10,000,000 characters"
        ),
        "aliases of a key": study(
            f"a: &a {{? {'x' * 50_000} : 1}}\nb: [{'*a,' * 999}]", "10,000,000 characters"
        ),
        "aliases under a tag": played("{use: trust, with: {factor: !!int '&a [*a]'}}", "is not a number"),
        "alias of itself": study("a: &a [*a]", "contains itself"),
        "nesting": study("a: " + "[" * 41 + "]" * 41, "nested more than 40"),
        "much nesting": study("a: [" + ("[" * 200 + "]" * 200 + ",") * 2000 + "]", "nested more than 40"),
        "nesting in lines": study("- " * 400_000, "nested more than 40"),
        "nesting by aliases": study("a0: &a0 x\n" + each("a@: &a@ [*a#]", 5000, "\n"), "nested more than 40"),
        "long key": study(f"{ONE_BLOCK}? {'k ' * 20_000}\n: 1", "unknown key `k k"),
        "long number": study(f"{ONE_BLOCK}threads: {'9' * 4000}", "at most 10000"),
        "long hexadecimal": played(f"{{use: trust, with: {{factor: 0x{'f' * 9000}}}}}", "is not a number"),
        "long file name": command(f"check {'a' * 5000}", "too long for a file's name"),
        "files in files": Case(
            "solve 0.yaml", {f"{n}.yaml": f"{{kind: file, path: {n + 1}.yaml}}" for n in range(22)}, "20 deep"
        ),
        "threads": study(ONE_BLOCK + "threads: 10001", "at most 10000"),
        "rounds": study("blocks: [{game: trust, rounds: 1000001}]", "at most 1000000"),
        "continuation": study("blocks: [{game: trust, continuation: 0.999999999}]", "1,000,000 rounds"),
        "blocks": study(blocks.replace("]", ", *b]"), "the limit is 1000"),
        "games": study(
            f"{ONE_BLOCK}games: {{g: &g {{use: trust}}, {each('g#: *g', 1000)}}}", "the limit is 1000"
        ),
        "treatments": study(f"{ONE_BLOCK}treatments: {{{each('t#: {}', 101)}}}", "the limit is 100"),
        "blocks in all": study(blocks + parts + treatments, "10,000 blocks in all"),
        "pages in all": study(
            f"{ONE_BLOCK}{treatments}parts: [&p {{before: [{each('consent: x', 100)}]}}{', *p' * 99}]",
            "10,000 pages",
        ),
        "cohort": study(ONE_BLOCK + "cohort: 1001", "at most 1000"),
        "participants": study(f"{ONE_BLOCK}limit: {10**30}", "at most 1000000000"),
        "pairs": study(ONE_BLOCK + "matching: perfect_stranger\nthreads: 10000", "more than 1,000 people"),
        "schedule": played(
            "{use: cournot, seats: 5}", "1,000 people", "matching: perfect_stranger\nthreads: 240"
        ),
        "seconds": study(ONE_BLOCK + "timer: {seconds: 2592001}", "at most 2592000"),
        "seats": played(f"{{use: cournot, seats: {HUGE}}}", "from 1 to 1000"),
        "punishers": played("{use: public_goods_with_punishment, seats: 101}", "at most 100 seats"),
        "markdown": page("[" * 100_001, "100,000 characters"),
        "markdown's tables": page(
            ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n") * 60, "100,000 cells"
        ),
        "markdown's links": page(f"[a]: {'x' * 20_000}\n\n" + "[a] " * 1000, "1,000,000 characters"),
        "translation": study(f"{ONE_BLOCK}words: {{games: {{a: {'x' * 100_001}}}}}", "100,000 characters"),
        "gestures": game(graph(201), "at most 200 gestures"),
        "cells": game(matrix(317), "at most 100,000 cells"),
        "cells to solve": game(matrix(316), "one turn can go 99,856 ways"),
        "payoff": game("{kind: matrix, actions: [a], payoffs: {a: [1e99]}}", "between -2^53 and 2^53"),
        "denominators": game(
            f"{{kind: matrix, actions: [{each('a#', 4)}], payoffs: {{{fine}}}}}", "1,000 digits"
        ),
        "auction": command(f"solve first_price_auction --with top={HUGE}", "at most 10,000"),
        "exponent": command("solve public_goods --with \"share='1e999999999'\"", "`share` must be a number"),
        "infinity": command("solve dictator --with endowment=.inf", "`endowment` must be a number"),
        "wide tree": command("solve public_goods --seats 1000", "50,000 nodes"),
        "tree for Gambit": command("solve first_price_auction --with top=3 --seats 3", "48 actions in all"),
        "census": command(f"census {HUGE}", "from 1 to 6"),
        "tokens": game(draining(HUGE, 0) + "transitions: {}", "at most 1000000000"),
        "idle net": game(draining(10**9, 5000) + "transitions: {t: {take: p}}", "steps without a question"),
        "net's plays": game(
            draining(9000, 5000).replace("p:", "q: 1, p:")
            + "transitions: {t: {take: p}, x: {take: q}, y: {take: q}}\nchoices: {c: {options: [x, y], sets: [[x, y]]}}",
            "steps of the net in all",
        ),
        "entities": pnml(
            "&b;", "entities are not read", '<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>'
        ),
        "outer entity": pnml("&a;", "entities are not read", '<!DOCTYPE a [<!ENTITY a SYSTEM "g.pnml">]>'),
        "pages of PNML": pnml("<page>" * 100_000, "nested more than 40"),
        "name in PNML": pnml(f'<place id="{"p" * 201}"/>', "the limit is 200"),
        "nfg's cells": game(
            f'NFG 1 R "{"t" * 3000}" {{"a" "b"}} {{{"0" * 20}999 999}}', "100,000 cells", "nfg"
        ),
        "nfg's empty side": game('NFG 1 R "" {"a" "b"} {1000000000 0}', "100,000 cells", "nfg"),
        "nfg's names": game(
            'NFG 1 R "" {' + '"p" ' * 28 + "} {" + '{"x" "y"}' * 28 + "}", "100,000 cells", "nfg"
        ),
        "nfg's strategies": game('NFG 1 R "" {"a"} {99999}', "1,000 strategies", "nfg"),
        "nfg's seats": game('NFG 1 R "" {' + '"p" ' * 1001 + "}", "1,000 seats", "nfg"),
        "nfg's exponent": game('NFG 1 R "" {"a"} {1} 1e999999999', "1,000 digits", "nfg"),
        "efg's digits": game(TREE + f't "" 1 "" {{{"9" * 900_000}}}', "1,000 digits", "efg"),
        "efg's depth": game(
            TREE + 'p "" 1 1 "" {"x"} 0\n' + 'p "" 1 1 0\n' * 300,
            "line 302: a tree may be at most 300",
            "efg",
        ),
        "efg's deep nodes": game(
            TREE
            + 'p "" 1 1 "" {"x" "y"} 0\n'
            + 'p "" 1 1 0\n' * 290
            + 't "" 0\np "" 1 1 0\n' * 9
            + 't "" 0\nt "" 0\np "" 1 1 0\n' * 99,
            "squared depths",
            "efg",
        ),
        "efg's actions": game(TREE + 'p "" 1 1 "" {' + '"x" ' * 1001 + "} 0", "1,000 actions", "efg"),
        "efg's nodes": game(
            TREE + 'p "" 1 1 "" {' + '"x" ' * 1000 + "} 0\n" + 'p "" 1 1 0\n' * 99, "50,000 nodes", "efg"
        ),
        "strategy's name": command(f"match 'a{' ' * 100_000}(' random", "2,000 characters"),
        "number for a file": command("match equilibrium(5) random", "`5` is neither a file"),
        "machine": Case(
            "match m.yaml random --game g.yaml",
            {"m.yaml": f"{{kind: machine, states: {{{each('s#: {play: g0}', 26)}}}}}", "g.yaml": graph(200)},
            "at most 25 states",
        ),
        "match": command("match grudger joss --rounds 100001", "100,000 rounds"),
        "formula": lab("tournament", "score: " + "(" * 10_000, "300 characters"),
        "repetitions": lab("tournament", f"repetitions: {HUGE}", "at most 1000000000"),
        "exact rounds": lab("tournament --exact", "rounds: 20001", "20,000 rounds"),
        "population": lab("evolve", f"process: moran\npopulation: {HUGE}", "at most 1000000"),
        "endless samples": command("periphery train /dev/zero --out m.json", "200 MiB"),
        "endless model": command("periphery classify /dev/zero a.csv", "50 MiB"),
        "lines of samples": samples("1\n" * 1_000_001, "1,000,000 lines"),
        "cells of samples": samples(each("c#", 500) + "\n1" * 20_000, "10,000,000 cells"),
        "labels": samples("label,x\n" + each("l#,1", 20_000, "\n"), "the limit is 200"),
        "model's columns": model(30_000, 3, 1),
        "model's numbers": model(1, 1, 1e308),
    }


def just_inside():
    rich = "{kind: matrix, actions: [a], payoffs: {a: [9e15]}}"
    return {
        "size": study(ONE_BLOCK.ljust(2**20, "#"), "is valid"),
        "rounds": study(
            "blocks: [{game: stag_hunt, rounds: 1000000}]\ntimer: {seconds: 2592000}", "1,000,000 rounds"
        ),
        "threads": study(f"{ONE_BLOCK}threads: 10000\nparts: [{each('{}', 100)}]", "part 100"),
        "cohort": played(
            matrix(2),
            "1000 people",
            "bots: {b: random}\nmatching: perfect_stranger\ncohort: 1000\nthreads: 10000",
        ),
        "gestures": Case("convert g.yaml out.yaml", {"g.yaml": graph(200)}, "Wrote"),
        "money": played(rich, f"earns {9 * 10**27}.00 on average", f"payment: {{per_point: {HUGE}}}"),
        "markdown": page("word " * 20_000, "is valid"),
        "arcs": game(draining(1, 0) + f"transitions: {{t: {{take: [{'p,' * 5000}]}}}}", "a gets 0"),
        "defaults of XML": pnml(
            "<a/>" * 10_000, "a gets 0", f'<!DOCTYPE a [<!ATTLIST a b CDATA "{"x" * 500_000}">]>'
        ),
        "namespace": pnml(
            f'<a xmlns:n="{"x" * 500_000}">' + each('<a n:b#=""/>', 10_000) + "</a>", "a gets 0"
        ),
        "power": lab("tournament", "score: 9**9**9", "10 repetitions"),
    }


def outcomes(folder, cases):
    for number, case in enumerate(cases.values()):
        (folder / str(number)).mkdir()
        for name, text in case.files.items():
            (folder / str(number) / name).write_text(text, encoding="utf-8")
    commands = [
        (folder / str(number), shlex.split(case.command)) for number, case in enumerate(cases.values())
    ]
    return zip(cases.items(), run_capped(commands, CPU_SECONDS), strict=False)


def test_what_is_past_a_limit_is_refused_in_one_short_line_that_names_it(tmp_path):
    assert {
        name: (status, printed[-500:])
        for (name, case), (status, printed) in outcomes(tmp_path, past_a_limit())
        if status != 2 or case.printed not in printed or printed.count("\n") != 1 or len(printed) > 500
    } == {}


def test_what_is_just_inside_a_limit_works(tmp_path):
    assert {
        name: (status, printed[-500:])
        for (name, case), (status, printed) in outcomes(tmp_path, just_inside())
        if status != 0 or case.printed not in printed
    } == {}
