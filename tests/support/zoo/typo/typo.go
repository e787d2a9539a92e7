package typo

func Sum() int { return totl }
