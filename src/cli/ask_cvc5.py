"""Answers one SMT-LIB file with the cvc5 package, which comes with no executable."""

import sys

import cvc5  # type: ignore[import-not-found,import-untyped,unused-ignore]


def answer(path: str) -> None:
    terms = cvc5.TermManager()
    solver = cvc5.Solver(terms)
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, path)
    while not (command := parser.nextCommand()).isNull():
        print(command.invoke(solver, parser.getSymbolManager()), end="", flush=True)


answer(sys.argv[1])
