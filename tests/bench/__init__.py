"""Times nebench beside its peers. From tests/, run `python -m bench [ROW...]`.

Each module in rows/ has a list `ROWS`. The scripts in peers/ run in the peers' own virtual
environments; everything else needs the standard library alone.
"""
