<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="6" skipped="0" tests="10" time="0.179" timestamp="2026-12-25T19:08:32.697442+00:00" hostname="runner"><testcase classname="tests.test_cart" name="test_guest_cart" time="0.001"><failure message="AttributeError: 'NoneType' object has no attribute 'get'">def test_guest_cart():
&gt;       assert Cart().owner() == "guest"
               ^^^^^^^^^^^^^^

tests/test_cart.py:5: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = Cart(user=None, prices=[])

    def owner(self):
&gt;       return self.user.get("name", "guest")
               ^^^^^^^^^^^^^
E       AttributeError: 'NoneType' object has no attribute 'get'

shop/cart.py:10: AttributeError</failure></testcase><testcase classname="tests.test_cart" name="test_empty_summary" time="0.001"><failure message="AttributeError: 'NoneType' object has no attribute 'get'">def test_empty_summary():
&gt;       assert Cart().summary() == "guest: 0 items, 0 cents"
               ^^^^^^^^^^^^^^^^

tests/test_cart.py:9: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
shop/cart.py:13: in summary
    return f"{self.owner()}: {len(self.prices)} items, {sum(self.prices)} cents"
              ^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = Cart(user=None, prices=[])

    def owner(self):
&gt;       return self.user.get("name", "guest")
               ^^^^^^^^^^^^^
E       AttributeError: 'NoneType' object has no attribute 'get'

shop/cart.py:10: AttributeError</failure></testcase><testcase classname="tests.test_cart" name="test_summary_adds_prices" time="0.001"><failure message="AttributeError: 'NoneType' object has no attribute 'get'">def test_summary_adds_prices():
&gt;       assert Cart(prices=[250, 100]).summary() == "guest: 2 items, 350 cents"
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

tests/test_cart.py:13: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
shop/cart.py:13: in summary
    return f"{self.owner()}: {len(self.prices)} items, {sum(self.prices)} cents"
              ^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = Cart(user=None, prices=[250, 100])

    def owner(self):
&gt;       return self.user.get("name", "guest")
               ^^^^^^^^^^^^^
E       AttributeError: 'NoneType' object has no attribute 'get'

shop/cart.py:10: AttributeError</failure></testcase><testcase classname="tests.test_cart" name="test_member_cart" time="0.001" /><testcase classname="tests.test_labels" name="test_button_label" time="0.001"><failure message="AssertionError: assert 'Pay now' == 'Checkout'&#10;  &#10;  - Checkout&#10;  + Pay now">def test_button_label():
&gt;       assert button_label(Cart(prices=[100])) == "Checkout"
E       AssertionError: assert 'Pay now' == 'Checkout'
E         
E         - Checkout
E         + Pay now

tests/test_labels.py:6: AssertionError</failure></testcase><testcase classname="tests.test_labels" name="test_button_label_of_empty_cart" time="0.001" /><testcase classname="tests.test_labels" name="test_price_label" time="0.001" /><testcase classname="tests.test_labels" name="test_price_label_pads_cents" time="0.001"><failure message="AssertionError: assert '$12.5' == '$12.05'&#10;  &#10;  - $12.05&#10;  ?     -&#10;  + $12.5">def test_price_label_pads_cents():
&gt;       assert price_label(1205) == "$12.05"
E       AssertionError: assert '$12.5' == '$12.05'
E         
E         - $12.05
E         ?     -
E         + $12.5

tests/test_labels.py:18: AssertionError</failure></testcase><testcase classname="tests.test_stock" name="test_one_sale" time="0.003" /><testcase classname="tests.test_stock" name="test_two_sales_at_once" time="0.004"><failure message="assert 4 == 3&#10; +  where 4 = &lt;shop.stock.Stock object at 0x7fec8fc35bd0&gt;.left">def test_two_sales_at_once():
        stock = Stock(5)
        with ThreadPoolExecutor() as pool:
            pool.submit(stock.take)
            pool.submit(stock.take)
&gt;       assert stock.left == 3
E       assert 4 == 3
E        +  where 4 = &lt;shop.stock.Stock object at 0x7fec8fc35bd0&gt;.left

tests/test_stock.py:17: AssertionError</failure></testcase></testsuite></testsuites>