from pathlib import Path

import yaml

from agentlint import knowledge

DATA = Path(knowledge.__file__).parent / "data"


def test_each_file_is_the_same_after_a_trip_through_json():
    files = {file.relative_to(DATA).with_suffix("").as_posix(): file for file in DATA.rglob("*.yaml")}
    assert files
    for name, file in files.items():
        assert knowledge.load(name) == yaml.load(file.read_bytes(), yaml.CSafeLoader), name
