description: Web pages of the Washington computer science department, with their words and kinds
credit: Craven et al. 1998; Sen et al. 2008
edges: washington.cites
directed: false
duplicates: sum  # Pages that link to each other get weight 2: A plus its transpose.
files:
  washington.cites:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/washington/washington.cites
    sha256: 7aa0e59b0dcba44f63fe2248671bb4c551e7322ecb512284732a08a968759223
  washington.content:
    url: https://raw.githubusercontent.com/hazdzz/ChebyNet/c8564bdb86c144df7f7238f480b52d751830ccb9/data/washington/washington.content
    sha256: 89a63171f394529849da1319b3d55426582c04dc9cdb196c29c5335931269e60
