# Indexing the standard library would take most of each test.
Index:
  StandardLibrary: No
