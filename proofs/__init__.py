"""A file per topic of the catalog: its claims, written as a user would write them."""
