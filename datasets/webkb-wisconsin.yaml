description: Web pages of the Wisconsin computer science department, with their words and kinds
credit: Craven et al. 1998; Sen et al. 2008
edges: wisconsin.cites
directed: false
duplicates: sum  # Pages that link to each other get weight 2: A plus its transpose.
files:
  wisconsin.cites:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/wisconsin/wisconsin.cites
    sha256: f5b60f45a277d93f4e883d8845b4e81fda632818ba0fe8ab8d118d9d2a9e9c73
  wisconsin.content:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/wisconsin/wisconsin.content
    sha256: bca4574c8f77db5bda3ad9fc734f67ea87b06c43e239b9bb77725ea58d0315d6
