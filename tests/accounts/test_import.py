import pytest
from click.testing import CliRunner

from tests.helpers import ANN
from tierone.cli.loading import customers
from tierone.domain.conversation.account_facts import describe
from tierone.domain.errors import UnreadableFile
from tierone.knowledge.ingest.rows.profiles import read_profiles


@pytest.fixture
def table(tmp_path):
    def table(text, name="customers.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return table


def test_a_spreadsheets_spellings_are_read(table):
    text = (
        "Customer export\n\nE-mail Address;VIP;Locked;Order Number;Order Date;Total;Status\n"
        "Ann Lee <Ann@Example.com>;Yes;0.0;1042.0;14.03.2026;1.234,50 €;paid\n"
    )
    profile = read_profiles(table(text), {}, None)[ANN]
    assert (profile.vip, profile.locked) == (True, False)
    assert describe(profile.orders[0]) == "Order 1042 of 14 March 2026: 1234.50 €, paid."


def test_the_rows_of_one_order_are_joined(table):
    text = f"email,order,total,status,item\n{ANN},7,61.00,paid,Cover\n{ANN},7,,,Pen tips\n"
    (order,) = read_profiles(table(text), {}, None)[ANN].orders
    assert describe(order) == "Order 7 (Cover, Pen tips): 61.00, paid."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("email,plan\nann,Plus\n", "row 2: email"),
        (f"email,vip\n{ANN},perhaps\n", "row 2: vip"),
        (f"email,amount\n{ANN},5.00\n", "row 2: it has an amount but no order id"),
        (f"email,order,amount\n{ANN},7,5.00\n{ANN},7,6.00\n", "row 3: order 7 has another amount"),
        (f"email,order,date\n{ANN},7,01/02/2026\n", "--date-order"),
        ("email,plan\n", "no rows"),
    ],
)
def test_what_cannot_be_read_is_named(table, text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_profiles(table(text), {}, None)


def test_profiles_and_orders_can_come_in_two_files_and_a_bad_file_changes_nothing(table, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(customers, list(map(str, arguments)), env={"TIERONE_HOME": str(tmp_path / "home")})

    assert run("import", table(f"email,tier,vip\n{ANN},Plus,yes\n"), "--column", "plan=tier").stdout.startswith("1 ")
    run("import", table(f"email,order,date\n{ANN},7,01/02/2026\n"), "--date-order", "dmy")
    assert run("import", table(f"email,plan\n{ANN},Free\nnobody,Free\n")).exit_code != 0
    record = run("export", ANN).stdout
    assert [part in record for part in ('"plan": "Plus"', '"vip": true', '"date": "2026-02-01"')] == [True] * 3
