import io
import sys

from belfry_client.type_files.command import main

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="backslashreplace")  # A diff may hold what the terminal cannot show.
sys.exit(main(sys.argv[1:]))
