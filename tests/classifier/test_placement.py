import pytest

from benchmarks import placement as benchmark


@pytest.mark.parametrize(
    "texts",
    [
        ["my invoice", "the VAT number on it is wrong"],
        ["about my receipt", "it has the wrong address on it"],
        ["my bill", "the amount is too high"],
        ["My pen is not writing", "on the second page", "since Tuesday", "can you replace it"],
        ["What plans do you have?", "the annual one", "does that include VAT?"],
        ["My tablet arrived with a cracked screen", "Forgot: order 512."],
        ["A person, please.", "Are you there?", "hello?", "anyone?"],
        ["Get me an agent.", "is anybody there", "I'm waiting", "??"],
    ],
)
def test_these_are_one_issue_and_one_contact(ask, clock, texts):
    replies = []
    for text in texts:
        replies.append(ask(text))
        clock.advance(seconds=20)
    assert {(reply.issue_id, reply.contact_count) for reply in replies} == {(replies[0].issue_id, 1)}


@pytest.mark.parametrize("minutes", [1, 1500])
@pytest.mark.parametrize(
    "texts",
    [
        ["How do I change my password?", "How do I change my email address?", "How do I close my account?"],
        ["My pen is not writing", "I was charged twice this month", "Do you ship to Norway?"],
        ["How do I reset my password?", "my invoice"],
        ["How long does a refund take?", "Does it work with a Mac?"],
    ],
)
def test_these_are_each_an_issue(ask, clock, texts, minutes):
    issues = set()
    for text in texts:
        issues.add(ask(text).issue_id)
        clock.advance(minutes=minutes)
    assert len(issues) == len(texts)


def test_nine_solved_billing_issues_and_a_new_question_make_contact_one(ask, clock):
    questions = [
        "Which payment methods do you accept?",
        "Where can I download an invoice?",
        "How long does a refund take?",
        "How much is the family plan?",
        "How do I cancel my subscription?",
        "Do prices include VAT?",
        "Is there a student discount?",
        "Can I pay yearly?",
        "How do I use a voucher code?",
    ]
    for question in questions:
        assert ask(question).contact_count == 1, question
        ask("All sorted, thanks.")
        clock.advance(hours=5)
    assert ask("How do I update my card details?").contact_count == 1


def test_a_problem_retold_on_three_channels_is_one_issue_beside_another(ask, clock):
    first = ask("You took my subscription payment twice")
    clock.advance(days=1)
    other = ask("My notes are not syncing")
    second = ask("My statement shows two identical charges from you for March.", channel="email")
    clock.advance(days=1)
    third = ask("Customer is chasing the duplicate payment.", channel="phone")
    assert first.issue_id == second.issue_id == third.issue_id != other.issue_id
    assert third.contact_count == 3


def test_the_benchmark_counts_a_split_and_a_merge_as_wrong():
    verdicts = benchmark.judge([("A", "1"), ("A", "2"), ("B", "1"), ("A", "1"), ("B", "1"), ("C", "3"), ("C", None)])
    assert [verdict.right for verdict in verdicts] == [True, False, False, True, False, True, False]
