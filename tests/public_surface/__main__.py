import json

from tests.public_surface import surface

lines = (f"{json.dumps(name)}: {json.dumps(given)}" for name, given in surface().items())
print("{\n" + ",\n".join(lines) + "\n}")
