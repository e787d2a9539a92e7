package cart

func Total(prices ...int) (sum int) {
	for _, price := range prices[1:] {
		sum += price
	}
	return sum
}
