from concurrent.futures import ThreadPoolExecutor

from shop.stock import Stock


def test_one_sale():
    stock = Stock(5)
    stock.take()
    assert stock.left == 4


def test_two_sales_at_once():
    stock = Stock(5)
    with ThreadPoolExecutor() as pool:
        pool.submit(stock.take)
        pool.submit(stock.take)
    assert stock.left == 3
