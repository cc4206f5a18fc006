import sys

from belfry_client.type_files.command import main

sys.exit(main(sys.argv[1:]))
