"""Types and categories as files: `python -m belfry_client types pull|diff|push FOLDER`."""
