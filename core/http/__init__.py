"""HTTP for the API and the pages alike: bodies, answers, middleware and the threads that serve them."""
