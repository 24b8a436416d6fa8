"""What the package's layers may use."""

import re

from tests.kit import PROJECT


def test_following_a_job_takes_its_time_and_its_links_from_its_context():
    banned = re.compile(r"^(import|from) (time|socket|threading)\b|connector|socket_link", re.M)
    files = [
        *PROJECT.glob("src/coptcluster/_run/*.py"),
        *PROJECT.glob("src/coptcluster/_batch/*.py"),
    ]
    assert files
    assert not [file.name for file in files if banned.search(file.read_text())]
