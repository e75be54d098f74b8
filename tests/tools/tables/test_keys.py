import pytest

from tools.tables.keys import likely_keys


@pytest.fixture
def keys(read, folder):
    def between(**files):
        return likely_keys(
            [read(text, f"{name}.csv").table for name, text in files.items()], folder
        )

    return between


def test_a_foreign_key_is_found_with_its_match_rate(keys):
    (key,) = keys(
        customers="id,name\n1,Ann\n2,Bob\n3,Cy\n",
        orders="id,customer_id,quantity\n1,1,1\n2,1,2\n3,2,3\n4,9,1\n",
    )
    assert (
        key.sentence == "orders.customer_id matches customers.id in 75% of its rows (many to one)."
    )


def test_text_can_match_under_different_names(keys):
    (key,) = keys(
        sales="where,n\nPeru,1\nChad,2\nPeru,3\n", places="country,area\nPeru,9\nChad,8\nMali,7\n"
    )
    assert (key.left_column, key.right_column, key.match_rate) == ("where", "country", 1)


def test_numbers_match_the_same_codes_held_as_text(keys):
    (key,) = keys(sales="sku,n\n11,1\n11,2\n", stock="sku,left\n11,5\nA2,6\n")
    assert (key.left, key.right, key.right_unique) == ("sales", "stock", True)


def test_unrelated_numbers_that_overlap_are_no_key(keys):
    assert keys(shops="shop_id,x\n1,a\n2,b\n3,c\n", staff="person_id,y\n1,d\n2,e\n3,f\n") == []
