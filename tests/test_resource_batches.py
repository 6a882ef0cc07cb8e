"""Which lists are taken for the batches of a wildcard."""

from saltext.k8s_bridge.batches import Batches


def job(second, user="root", kind="list"):
    return {"jid": f"202601011200{second:02}000000", "user": user, "tgt_type": kind}


def test_only_the_same_users_list_soon_after_the_ping_is_held_back():
    batches = Batches()
    batches.note_ping(job(10, kind="glob"), set(), ["a", "b"])
    lists = [job(9), job(11, "alice"), job(12), job(41), {"jid": "mine", "user": "root"}]
    assert [batches.strays(each) for each in lists] == [set(), set(), {"a", "b"}, set(), set()]


def test_later_pings_do_not_change_a_batch_that_has_begun():
    batches = Batches()
    batches.note_ping(job(1, kind="glob"), set(), ["a", "b"])
    assert batches.strays(job(2)) == {"a", "b"}
    batches.note_ping(job(3, kind="grain"), {"a"}, [])
    assert (batches.strays(job(2)), batches.strays(job(4))) == ({"a", "b"}, {"b"})
    batches.note_ping(job(5, kind="glob"), set(), ["a", "b"])
    assert (batches.strays(job(2)), batches.strays(job(4))) == ({"a", "b"}, {"b"})
