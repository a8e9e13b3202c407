description: Web pages of the Texas computer science department, with their words and kinds
credit: Craven et al. 1998; Sen et al. 2008
edges: texas.cites
directed: false
duplicates: sum  # Pages that link to each other get weight 2: A plus its transpose.
files:
  texas.cites:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/texas/texas.cites
    sha256: c7b6cc42170870e4470dafd9ad9330422d42ae2a1f3a746aba93039dc8b41710
  texas.content:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/texas/texas.content
    sha256: b56017ff6e0097218f238c6dafa5265e0bbe70c0cae39b3a5a4d862611d36b98
