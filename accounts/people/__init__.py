"""Finding and naming other people: who knows whom, search, mentions and addresses."""
