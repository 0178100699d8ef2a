import sys

from gameworks.engine.catalog import built_in
from tests.playthroughs import write

for name in sys.argv[1:] or built_in():
    write(name)
