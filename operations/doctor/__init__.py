"""`belfry doctor`. A check yields what it finds wrong, each with what to do about it."""
