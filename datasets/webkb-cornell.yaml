description: Web pages of the Cornell computer science department, with their words and kinds
credit: Craven et al. 1998; Sen et al. 2008
edges: cornell.cites
directed: false
duplicates: sum  # Pages that link to each other get weight 2: A plus its transpose.
files:
  cornell.cites:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/cornell/cornell.cites
    sha256: 9b553733f8621bde1e149b2570da31701d6c41ac1263a4d1e94bc9fd08054a13
  cornell.content:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/cornell/cornell.content
    sha256: 28d1a6593981e47859965341735b2b9e1b42ea96502dad3c0857b3bf8967e960
