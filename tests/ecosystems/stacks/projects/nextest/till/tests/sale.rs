#[test]
fn opens() {
    till::first(&[]);
}

#[test]
fn parses() -> Result<(), std::num::ParseIntError> {
    "five".parse::<u32>().map(drop)
}
