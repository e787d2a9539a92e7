pub fn total(cents: u32, count: u32) -> u32 {
    cents + count
}

pub fn first(prices: &[u32]) -> u32 {
    *prices.first().unwrap()
}

#[cfg(test)]
mod tests {
    #[test]
    fn totals() {
        assert_eq!(super::total(250, 2), 500);
    }

    #[test]
    fn totals_nothing() {
        assert_eq!(super::total(0, 0), 0);
    }
}
