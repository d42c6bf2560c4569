"""What S3 does beyond the protocol, which test_storage.py holds it to."""

import pytest
from tests.cli.commands import in_process
from tests.relay import Answer, serving
from tests.storage.emulators import s3_pointed_at

from sc2agent.errors import BadInputError
from sc2agent.storage import StorageError, open_storage


def test_listing_and_deleting_go_through_every_page(s3_bucket, monkeypatch):
    monkeypatch.setattr("sc2agent.storage.s3.PAGE_SIZE", 3)
    names = [f"{n:02} ü+&" for n in range(11)]
    for n, name in enumerate(names):
        s3_bucket.write(f"run/{name}/inside" if n % 2 else f"run/{name}", b"")
    s3_bucket.write("run-2/other", b"")
    assert s3_bucket.names("run") == names
    s3_bucket.at("run").delete("")
    assert s3_bucket.names() == ["run-2"]


@pytest.mark.parametrize("condition", ["if-none-match", "if-match"])
def test_a_store_that_ignores_a_condition_is_refused(s3_bucket, s3_server, condition):
    def ignore(request):
        answer = request.forward(s3_server)
        is_ignored = answer.status == 412 and condition in map(str.lower, request.headers)
        return Answer(200, b"", {"ETag": '"1"'}) if is_ignored else answer

    with serving(ignore) as url, s3_pointed_at(url):
        result = in_process("train", "quick", "--out", f"{s3_bucket.location}/run")
    assert result.returncode == 2 and "does not honour conditional writes" in result.stderr
    assert not s3_bucket.names()


def test_a_creation_whose_answer_was_lost_still_counts(s3_bucket, s3_server):
    s3_bucket.create("checked", b"")
    losses = [Answer(503, b"")]

    def lose_first_answer(request):
        answer = request.forward(s3_server)
        return losses.pop() if losses else answer

    with serving(lose_first_answer) as url, s3_pointed_at(url):
        assert s3_bucket.create("key", b"same")
        assert not s3_bucket.create("key", b"same")
    assert not losses


def test_a_download_that_is_damaged_on_the_way_is_caught(s3_bucket, s3_server):
    def damage(request):
        answer = request.forward(s3_server)
        answer.body = answer.body.replace(b"older", b"Older")
        return answer

    s3_bucket.write("key", b"older")
    with serving(damage) as url, s3_pointed_at(url), pytest.raises(StorageError, match="checksum"):
        s3_bucket.read("key")


def test_what_only_the_user_can_mend_is_said_so(s3_bucket, s3_server):
    with pytest.raises(BadInputError, match="there is no bucket 'absent'"):
        open_storage("S3://absent/run").names()
    wrong_key = s3_pointed_at(s3_server, AWS_SECRET_ACCESS_KEY="wrong")
    with wrong_key, pytest.raises(BadInputError, match="permission denied"):
        s3_bucket.names()
    with s3_pointed_at("no address"), pytest.raises(BadInputError, match="Invalid endpoint"):
        s3_bucket.names()
