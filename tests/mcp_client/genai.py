"""Prints the tools, of the list in a file, whose schemas Google's SDK refuses. It sends nothing."""

import json
import sys
from pathlib import Path

from google.genai.types import FunctionDeclaration
from pydantic import ValidationError

for tool in json.loads(Path(sys.argv[1]).read_bytes())["tools"]:
    try:
        FunctionDeclaration(name=tool["name"], parameters=tool["inputSchema"])
    except ValidationError:
        print(tool["name"])
