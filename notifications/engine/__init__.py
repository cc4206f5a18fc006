"""The workers' side: each module is one step, which claims due rows and is safe to run twice."""
