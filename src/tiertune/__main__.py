import sys

from tiertune.cli import main

sys.exit(main())
