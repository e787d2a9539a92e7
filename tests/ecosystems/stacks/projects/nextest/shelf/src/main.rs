fn main() {}

#[cfg(test)]
mod tests {
    #[test]
    fn totals() {}

    #[test]
    #[should_panic]
    fn r#overflows() {}
}
