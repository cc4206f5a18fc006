from typing import Any

import uvicorn
from django.core.management import BaseCommand, CommandParser


class Command(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--server", choices=["uvicorn", "daphne"], default="uvicorn")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        uvicorn.run(
            "config.asgi:application", host=host, port=port, lifespan="off", log_config=None, access_log=False
        )
