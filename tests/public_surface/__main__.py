import json
from pathlib import Path

import gameworks as gw
from tests.public_surface import surface
from tests.public_surface.documented import documented

record = documented(surface(), checkout=Path(gw.__file__).parents[1])
lines = (f"{json.dumps(name)}: {json.dumps(given)}" for name, given in record.items())
print("{\n" + ",\n".join(lines) + "\n}")
