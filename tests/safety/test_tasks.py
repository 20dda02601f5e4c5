import pytest

from tsurube.safety import names_a_step, names_a_task


@pytest.mark.parametrize(
    "names",
    ["/checkout", "doLogin", "orderform", "/shoppingcart.asp", "/warenkorb", "/toiawase/send.cgi"],
)
def test_a_form_that_is_named_for_a_task(names):
    assert names_a_task(names)


@pytest.mark.parametrize(
    "names",
    ["/orders", "orderBy", "/cartography", "/apollo", "/border-posts", "/recorder", "/voters"],
)
def test_a_name_that_only_has_such_a_word_in_it(names):
    assert not names_a_task(names)


def test_a_register_that_is_searched_is_no_step():
    assert names_a_step("/registration/step2")
    assert not names_a_step("/RegisterSearch")
