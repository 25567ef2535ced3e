"""Derivations and the line checker.

Each row imports only from the rows below it:

    derivation, checker, verdict    the public interface
    worked_example                  a derivation evaluated on a user's data
    lines/                          splits a line into words and statements, and grades them
    checking/                       decides a link, and explains the decision
    prover/  numeric/               symbolic proof | evaluation on data; neither uses the other
    syntax/                         text to expression tree and back, and the names' definitions
    budget, errors
"""
