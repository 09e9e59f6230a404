repo:
  namespace: reducex
  api: v2.0
